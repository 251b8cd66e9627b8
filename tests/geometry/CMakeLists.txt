retick_add_test(geometry_test
  SOURCES block_test.cpp collider_test.cpp fixtures.cpp hull_test.cpp lone_body.cpp
          manifold_test.cpp oracle.cpp query_test.cpp resting_test.cpp surface_contact_test.cpp
          time_of_impact_test.cpp trig_test.cpp
  LIBS retick_sim)
