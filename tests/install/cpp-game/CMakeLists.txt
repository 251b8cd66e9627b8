# A user's project. With RETICK_SOURCE it builds Retick too, and otherwise finds it installed.
cmake_minimum_required(VERSION 3.26)
project(marbles LANGUAGES CXX)

if(RETICK_SOURCE)
  include(FetchContent)
  FetchContent_Declare(retick SOURCE_DIR ${RETICK_SOURCE})
  FetchContent_MakeAvailable(retick)
else()
  find_package(retick 0.1 REQUIRED)
endif()

retick_add_game(marbles SOURCES rules.cpp)
