retick_add_test(world_test
  SOURCES bad_input_test.cpp feed_test.cpp history_test.cpp ray_test.cpp snapshot_test.cpp start_test.cpp
  LIBS retick_harness retick_sim)

# A program of its own, because it replaces operator new.
retick_add_test(allocation_test SOURCES allocation_test.cpp LIBS retick_harness retick_sim)

retick_add_test(feature_test
  SOURCES bad_options_test.cpp block_state_test.cpp event_test.cpp query_test.cpp
  LIBS retick_harness retick_oracle)
