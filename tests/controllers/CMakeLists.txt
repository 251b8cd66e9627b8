retick_add_test(controllers_test
  SOURCES air_test.cpp character_test.cpp records_test.cpp vehicle_test.cpp
          walking_test.cpp wander_test.cpp
  LIBS retick_sim)
if(RETICK_SANITIZE AND TARGET controllers_test)
  target_compile_definitions(controllers_test PRIVATE RETICK_WANDER_TICKS=5000)
endif()
