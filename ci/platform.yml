# The tools and libraries of ci/platform: environment.yml without its compilers and QuickJS.
name: retick
channels: [conda-forge]
dependencies:
  - nodejs=22
  - cmake
  - ninja
  - libboost-headers=1.91
  - flatbuffers=25.12
  - xxhash=0.8.3
  - fmt=12.1
  - spdlog=1.17
  - cli11
  - nlohmann_json
  - zlib
  - openssl=3
  - libopenssl-static=3
  - jwt-cpp=0.7
  - tomlplusplus=3
