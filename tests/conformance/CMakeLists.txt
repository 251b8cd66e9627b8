retick_add_test(conformance_test SOURCES cases_test.cpp contact_test.cpp motion_test.cpp
                LIBS retick_harness retick_sim)
retick_add_test(level_test SOURCES continuous_test.cpp level_test.cpp options_test.cpp
                LIBS retick_harness retick_oracle)
