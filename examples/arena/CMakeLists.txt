# The demo's rules and bot, for the program and for the page's wasm module.
add_library(retick_arena STATIC bot.cpp level.cpp players.cpp rounds.cpp rules.cpp schema.cpp
                                scoring.cpp)
retick_batch(retick_arena arena)
target_link_libraries(retick_arena PUBLIC retick_sim)
retick_no_exceptions(retick_arena)

retick_add_game_module(arena_wasm NAME arena SOURCES module.cpp LIBS retick_arena)
