# cmake -S examples/cpp -B FOLDER -DCMAKE_PREFIX_PATH=WHERE_SPIRV_WEAVE_IS_INSTALLED
cmake_minimum_required(VERSION 3.25)
project(translate-cpp LANGUAGES CXX)

find_package(spirv-weave REQUIRED)

add_executable(translate-cpp translate.cc)
target_link_libraries(translate-cpp PRIVATE spirv-weave::spirv-weave)

# A project that only needs the WGSL can have it made at build time, and link nothing.
spirv_weave_add_wgsl(shaders SOURCES ../gradient.spvasm OUTPUT_DIRECTORY shaders)
