retick_add_test(controllers_test
  SOURCES air_test.cpp character_test.cpp ragdoll_test.cpp records_test.cpp vehicle_test.cpp
          walking_test.cpp wander_test.cpp
  LIBS retick_sim)
