cmake_minimum_required(VERSION 3.24)
project(descent_lab LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()

option(DESCENT_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(DESCENT_WERROR "Treat warnings as errors" OFF)

# The libraries are headers only, so the host's copies serve for wasm too.
set(CMAKE_FIND_ROOT_PATH_MODE_PACKAGE BOTH)
unset(CMAKE_SIZEOF_VOID_P)
find_package(Eigen3 REQUIRED NO_MODULE)
include(FetchContent)
FetchContent_Declare(nlohmann_json GIT_REPOSITORY https://github.com/nlohmann/json GIT_TAG v3.12.0 GIT_SHALLOW ON
                     FIND_PACKAGE_ARGS 3.11)
FetchContent_Declare(FastFloat GIT_REPOSITORY https://github.com/fastfloat/fast_float GIT_TAG v8.1.0 GIT_SHALLOW ON
                     FIND_PACKAGE_ARGS)
FetchContent_MakeAvailable(nlohmann_json FastFloat)

# Fused multiply-adds would make a result depend on the processor and on the number of lanes.
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers -ffp-contract=off -fno-math-errno)
if(DESCENT_WERROR)
  add_compile_options(-Werror)
endif()
if(DESCENT_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=address,undefined)
endif()
if(EMSCRIPTEN)
  add_compile_options(-msimd128 -flto -fwasm-exceptions -Wno-version-check)
  add_link_options(-msimd128 -flto -fwasm-exceptions -Wno-version-check)
endif()

add_subdirectory(core)
if(EMSCRIPTEN)
  add_subdirectory(wasm)
else()
  enable_testing()
  add_subdirectory(tests/core)
endif()
