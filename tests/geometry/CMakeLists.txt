retick_add_test(geometry_test
  SOURCES collider_test.cpp manifold_test.cpp oracle.cpp resting_test.cpp trig_test.cpp
  LIBS retick_sim)
