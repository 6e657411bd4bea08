# cmake -S examples/c -B FOLDER -DCMAKE_PREFIX_PATH=WHERE_SPIRV_WEAVE_IS_INSTALLED
cmake_minimum_required(VERSION 3.25)
project(translate-c LANGUAGES C)

find_package(spirv-weave REQUIRED)

add_executable(translate-c translate.c)
target_link_libraries(translate-c PRIVATE spirv-weave::spirv-weave)
