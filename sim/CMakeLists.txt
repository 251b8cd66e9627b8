# The simulation: no I/O, no clock, no globals.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
# The C ABI is a library of its own, so that only the modules that export it carry it.
list(FILTER sources EXCLUDE REGEX "/match/abi/|/kernel/width/")

add_library(retick_sim STATIC ${sources})
target_include_directories(retick_sim PUBLIC ${PROJECT_SOURCE_DIR})
target_compile_options(retick_sim PUBLIC ${RETICK_ARITHMETIC_FLAGS})
target_link_libraries(retick_sim PRIVATE retick_xxhash)
retick_no_exceptions(retick_sim)

# The solver's kernel, once for each width. A download has no use for widths that wasm lacks.
set(width ${CMAKE_CURRENT_SOURCE_DIR}/dynamics/kernel/width)
target_sources(retick_sim PRIVATE ${width}/scalar.cpp)
set(wide_kernels)
if(RETICK_USE_VECTORS)
  target_sources(retick_sim PRIVATE ${width}/lanes4.cpp)
endif()
if(RETICK_USE_VECTORS AND RETICK_WIDE_LANES AND NOT EMSCRIPTEN)
  list(APPEND wide_kernels ${width}/lanes8.cpp ${width}/lanes16.cpp)
  target_compile_definitions(retick_sim PRIVATE RETICK_WIDE_KERNELS)
  # These exist to prove that the width changes no result. Optimised, each takes minutes to compile.
  set_property(SOURCE ${wide_kernels} PROPERTY COMPILE_OPTIONS -Og -DRETICK_PORTABLE_KERNEL)
  if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64)$" AND NOT RETICK_SANITIZE
     AND NOT RETICK_SANITIZE_THREADS)
    list(APPEND wide_kernels ${width}/avx2.cpp ${width}/avx512.cpp)
    target_compile_definitions(retick_sim PRIVATE RETICK_AVX_KERNELS)
    # Optimised in every build: a helper that was not inlined could become the program's only copy.
    set_property(SOURCE ${width}/avx2.cpp PROPERTY COMPILE_OPTIONS -O2 -mavx2)
    set_property(SOURCE ${width}/avx512.cpp PROPERTY COMPILE_OPTIONS -O2 -mavx512f -mavx512dq)
  endif()
endif()
target_sources(retick_sim PRIVATE ${wide_kernels})
if(RETICK_FUZZ)
  # The kernels decode nothing.
  set_property(SOURCE ${width}/scalar.cpp ${width}/lanes4.cpp ${wide_kernels} APPEND
               PROPERTY COMPILE_OPTIONS -fno-sanitize=fuzzer-no-link)
endif()
if(RETICK_SANITIZE OR RETICK_SANITIZE_THREADS)
  # Instrumented, these take minutes to compile. They are the same source as the two narrow ones.
  set_property(SOURCE ${wide_kernels} APPEND PROPERTY COMPILE_OPTIONS -fno-sanitize=all -g0)
  # Inlining whole passes, and tracking the scope of every temporary in them, would multiply the
  # narrow ones' compile time.
  set_property(SOURCE ${width}/scalar.cpp ${width}/lanes4.cpp APPEND
               PROPERTY COMPILE_OPTIONS -DRETICK_PORTABLE_KERNEL -fno-sanitize-address-use-after-scope)
endif()

if(EMSCRIPTEN AND CMAKE_BUILD_TYPE STREQUAL Release)
  # Clang's `flatten` goes only one call deep, and lanes that cross a call go through memory.
  set_property(SOURCE ${width}/lanes4.cpp APPEND PROPERTY COMPILE_OPTIONS -mllvm -inline-threshold=3000)
  # In wasm only the tests use the 1-lane kernel.
  set_property(SOURCE ${width}/scalar.cpp APPEND PROPERTY COMPILE_OPTIONS -Os -DRETICK_PORTABLE_KERNEL)
  set_property(SOURCE base/xxh3.cpp PROPERTY COMPILE_OPTIONS -Os -DXXH_NO_INLINE_HINTS=1)
  set(small -Oz)
  set(quick -Os)
  # Narrow phases and ray casts lose a quarter of their speed unless their vectors are inlined.
  set(quickest -Os -mllvm -inline-threshold=200)
endif()

# Code that no step runs is built for a small download.
set(cold_files "/sim/(match|base/(check|result)|math/exp|state/(snapshot|layout|divergence)|dynamics/(mass|geometry_library)|\
geometry/([a-z_]*builder|quickhull|block)|controllers/(character|controllers|ragdoll|vehicle)|\
world/(arguments|bodies|body_edit|carried_geometry|create|diff|explosion|feed|inspect|internals|joint_arguments|\
joint_edit|joints|queries|restore|settings|shape_queries|shapes|staging|state_check|world))[./]")

list(FILTER sources EXCLUDE REGEX "/base/xxh3.cpp")

# batch(NAME FOLDER_PATTERN HOT|COLD [OPTION...])
function(batch name folders heat)
  list(FILTER sources INCLUDE REGEX "/sim/(${folders})/")
  if(heat STREQUAL COLD)
    list(FILTER sources INCLUDE REGEX "${cold_files}")
    retick_batch(retick_sim ${name} SOURCES ${sources} OPTIONS ${small})
  else()
    list(FILTER sources EXCLUDE REGEX "${cold_files}")
    retick_batch(retick_sim ${name} SOURCES ${sources} OPTIONS ${ARGN})
  endif()
endfunction()

batch(state "base|math|state|geometry" HOT ${quickest})
batch(collision collision HOT ${quickest})
batch(dynamics dynamics HOT ${quick})
batch(world world HOT ${quick})
batch(controllers controllers HOT ${quick})
batch(state_cold "base|math|state|geometry|dynamics" COLD)
batch(world_cold world COLD)
batch(controllers_cold controllers COLD)
batch(match match COLD)
