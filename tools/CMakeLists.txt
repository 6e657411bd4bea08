file(GLOB sources CONFIGURE_DEPENDS *.cc)
add_executable(spirv-weave ${sources})
target_link_libraries(spirv-weave PRIVATE weave_options weave_api weave_llvm Threads::Threads)

# Loading a shared SPIRV-Tools, or the C++ library, takes longer than translating most shaders.
if(WEAVE_LOADS_BRIDGE)
  target_link_libraries(spirv-weave PRIVATE weave_bridge_loaded)
  add_dependencies(spirv-weave weave_bridge_module)
else()
  target_link_libraries(spirv-weave PRIVATE weave_bridge_linked)
endif()
if(LINUX AND NOT WEAVE_SANITIZE)
  target_link_options(spirv-weave PRIVATE -static-libstdc++ -static-libgcc)
endif()
