retick_add_test(joints_test SOURCES api_test.cpp closed_form_test.cpp stiffness_test.cpp
                LIBS retick_harness retick_sim)
