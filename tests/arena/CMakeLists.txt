retick_add_test(arena_tests SOURCES bot_test.cpp rules_test.cpp LIBS retick_arena)
