# weave_bridge is the header alone. A program also links one of the two forms that bridge.h describes.
add_library(weave_bridge INTERFACE)
weave_include_root(root bridge)
target_include_directories(weave_bridge INTERFACE ${root})
target_include_directories(weave_bridge SYSTEM INTERFACE $<TARGET_PROPERTY:SPIRV-Tools-opt,INTERFACE_INCLUDE_DIRECTORIES>)

foreach(form linked loaded)
  add_library(weave_bridge_${form} OBJECT EXCLUDE_FROM_ALL ${form}/run.cc)
  target_link_libraries(weave_bridge_${form} PRIVATE weave_bridge weave_options)
  set_target_properties(weave_bridge_${form} PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)
endforeach()
target_link_libraries(weave_bridge_linked PUBLIC SPIRV-Tools-opt)

add_library(weave_bridge_module MODULE EXCLUDE_FROM_ALL loaded/entry.cc)
target_link_libraries(weave_bridge_module PRIVATE weave_bridge weave_bridge_linked weave_options)
set_target_properties(weave_bridge_module PROPERTIES OUTPUT_NAME spirv-weave-bridge-${PROJECT_VERSION}
                                                     LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/spirv-weave)
target_compile_definitions(weave_bridge_loaded PRIVATE WEAVE_BRIDGE_MODULE="$<TARGET_FILE_NAME:weave_bridge_module>")
target_link_libraries(weave_bridge_loaded PUBLIC ${CMAKE_DL_LIBS})
