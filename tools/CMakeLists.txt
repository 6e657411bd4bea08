file(GLOB sources CONFIGURE_DEPENDS *.cc)
add_executable(spirv-weave ${sources})
target_link_libraries(spirv-weave PRIVATE weave_options weave_api weave_llvm Threads::Threads)
