# What every target of ours is compiled with.
add_library(weave_options INTERFACE)
target_compile_options(weave_options INTERFACE -Wall -Wextra -Wno-missing-field-initializers
                                               $<$<BOOL:${WEAVE_WERROR}>:-Werror>)

add_library(weave_llvm INTERFACE)
target_include_directories(weave_llvm SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
target_link_libraries(weave_llvm INTERFACE LLVMSupport)

# Sets VARIABLE to an include root that holds the current folder alone, as NAME.
function(weave_include_root variable name)
  set(root ${PROJECT_BINARY_DIR}/layers/${name})
  file(MAKE_DIRECTORY ${root})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${root}/${name} SYMBOLIC)
  set(${variable} ${root} PARENT_SCOPE)
endfunction()

# weave_layer(NAME USES...) makes the current folder the library weave_NAME. Its headers are included as "NAME/x.h".
# Each layer has an include root that holds only itself, so including a layer that is not among USES does not compile.
function(weave_layer name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cc)
  weave_include_root(root ${name})
  add_library(weave_${name} STATIC ${sources})
  target_include_directories(weave_${name} PUBLIC ${root})
  target_link_libraries(weave_${name} PUBLIC ${ARGN} PRIVATE weave_options)
  target_compile_options(weave_${name} PRIVATE -ffunction-sections -fdata-sections)

  # The same objects go into the command and into the shared library, which exports the api layer alone.
  set_target_properties(weave_${name} PROPERTIES POSITION_INDEPENDENT_CODE ON VISIBILITY_INLINES_HIDDEN ON)
  if(NOT name STREQUAL api)
    set_target_properties(weave_${name} PROPERTIES CXX_VISIBILITY_PRESET hidden)
  endif()
endfunction()
