# The C ABI of the simulation.
retick_add_abi(retick_abi_base DECLARATION base.abi.mjs SOURCES call.cpp LIBS retick_sim)
retick_add_abi(retick_abi_world DECLARATION world.abi.mjs
               PARTS body-types.mjs geometry-types.mjs joint-types.mjs query-types.mjs world-types.mjs
               SOURCES block_helpers.cpp numbers.cpp world_helpers.cpp LIBS retick_abi_base)
retick_add_abi(retick_abi_match DECLARATION match.abi.mjs SOURCES callback_rules.cpp
               LIBS retick_abi_world)
retick_add_abi(retick_abi_controllers DECLARATION controllers.abi.mjs LIBS retick_abi_world)
retick_add_abi(retick_abi_math DECLARATION math.abi.mjs LIBS retick_abi_base)
