# The tests of World use these too.
add_library(retick_oracle STATIC EXCLUDE_FROM_ALL fixtures.cpp oracle.cpp)
retick_batch(retick_oracle oracle)
target_compile_definitions(retick_oracle PRIVATE RETICK_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(retick_oracle PUBLIC retick_sim)
target_compile_options(retick_oracle PRIVATE $<$<CONFIG:Release>:-O2>)

retick_add_test(geometry_test
  SOURCES block_test.cpp collider_test.cpp hull_test.cpp lone_body.cpp manifold_test.cpp
          query_test.cpp resting_test.cpp surface_contact_test.cpp time_of_impact_test.cpp
          trig_test.cpp
  LIBS retick_oracle)
