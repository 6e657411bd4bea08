# weave_bridge is the header alone. A program also links one of the forms that bridge.h describes.
add_library(weave_bridge INTERFACE)
target_include_directories(weave_bridge INTERFACE ${PROJECT_SOURCE_DIR})
set_property(GLOBAL PROPERTY WEAVE_VISIBLE_FROM_weave_bridge bridge)

function(weave_bridge_form form)
  add_library(weave_bridge_${form} OBJECT EXCLUDE_FROM_ALL ${form}/run.cc)
  weave_library_objects(weave_bridge_${form})
  target_link_libraries(weave_bridge_${form} PRIVATE weave_bridge PUBLIC ${ARGN})
endfunction()

# weave_bridge_built_in is the form that needs no module beside the program.
if(WEAVE_WITH_SPIRV_TOOLS)
  weave_bridge_form(linked SPIRV-Tools-opt)
  add_library(weave_bridge_built_in ALIAS weave_bridge_linked)
else()
  weave_bridge_form(absent)
  add_library(weave_bridge_built_in ALIAS weave_bridge_absent)
endif()

if(WEAVE_LOADS_BRIDGE)
  weave_bridge_form(loaded ${CMAKE_DL_LIBS})
  add_library(weave_bridge_module MODULE EXCLUDE_FROM_ALL loaded/entry.cc)
  target_link_libraries(weave_bridge_module PRIVATE weave_bridge weave_bridge_linked weave_options)
  set_target_properties(weave_bridge_linked weave_bridge_loaded PROPERTIES POSITION_INDEPENDENT_CODE ON)
  set_target_properties(weave_bridge_module PROPERTIES OUTPUT_NAME spirv-weave-bridge-${PROJECT_VERSION}
                                                       LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/spirv-weave)
  target_compile_definitions(weave_bridge_loaded PRIVATE WEAVE_BRIDGE_MODULE="$<TARGET_FILE_NAME:weave_bridge_module>")
endif()
