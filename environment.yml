# The toolchain that ./dev installs. These pins resolve together and build natively and to wasm.
channels: [conda-forge]
dependencies:
  - emscripten=3.1.58 # 4.0.9 is packaged with a binaryen too old to link at -O2
  - clang=19 # without this pin the solver pairs Emscripten with a clang that cannot link
  - clangxx=19
  - clang-tools=19
  - compiler-rt=19
  - gxx=14 # not gxx_linux-64, whose CXXFLAGS leak into wasm builds
  - nodejs=22
  - cmake
  - ninja
  - ccache
  - libboost-headers=1.91
  - flatbuffers=25.12
  - xxhash=0.8.3
  - fmt=12.1 # what spdlog 1.17 is built against
  - spdlog=1.17
  - gtest=1.17
  - cli11
  - nlohmann_json
  - zlib
  - quickjs=2025.09.13
  - openssl=3
  - libopenssl-static=3 # the packaged program needs nothing but the C library
  - jwt-cpp=0.7
  - tomlplusplus=3
