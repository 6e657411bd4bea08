file(GLOB sources CONFIGURE_DEPENDS *.cc)
add_executable(spirv-weave ${sources})
target_link_libraries(spirv-weave PRIVATE weave_options weave_api weave_llvm Threads::Threads)

# Loading the C++ library takes longer than translating most shaders. A shared SPIRV-Tools loads it in any case.
get_target_property(spirv_tools_type SPIRV-Tools-opt TYPE)
if(spirv_tools_type STREQUAL STATIC_LIBRARY AND LINUX AND NOT WEAVE_SANITIZE)
  target_link_options(spirv-weave PRIVATE -static-libstdc++ -static-libgcc)
endif()
