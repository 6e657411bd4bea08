cmake_minimum_required(VERSION 3.25)
project(
  spirv-weave
  VERSION 0.1.0
  DESCRIPTION "Post-processes SPIR-V, rust-gpu's above all, and translates it to WGSL"
  LANGUAGES C CXX)

option(WEAVE_BUILD_TESTS "Build the tests (needs GoogleTest)" ${PROJECT_IS_TOP_LEVEL})
option(WEAVE_BUILD_BENCHMARKS "Build the benchmarks (needs Google Benchmark and cargo)" OFF)
option(WEAVE_BUILD_SHARED_LIBRARY "Build the shared library, and offer to install it with the command" ON)
option(WEAVE_WITH_SPIRV_TOOLS "Offer assembly, --validate and spirv-opt's passes" ON)
option(WEAVE_PRECOMPILE_HEADERS "Compile the headers of LLVM and the standard library once" OFF)
option(WEAVE_WERROR "Treat compiler warnings as errors" OFF)
set(WEAVE_SANITIZE "" CACHE STRING "Sanitizers, as for -fsanitize, such as address,undefined")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

# -O3 makes this code larger and slower to compile.
string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

if(WEAVE_SANITIZE)
  add_compile_options(-fsanitize=${WEAVE_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${WEAVE_SANITIZE})
endif()

include(cmake/Dependencies.cmake)
include(cmake/Layers.cmake)

add_library(weave_headers INTERFACE)
target_include_directories(weave_headers INTERFACE include)

foreach(folder bridge ir target host passes wgsl report pipeline api tools)
  add_subdirectory(${folder})
endforeach()
if(WEAVE_BUILD_SHARED_LIBRARY)
  include(cmake/Install.cmake)
endif()

if(WEAVE_BUILD_TESTS)
  enable_testing()
  add_subdirectory(test)
endif()
if(WEAVE_BUILD_BENCHMARKS)
  add_subdirectory(bench)
endif()
