# What every target of ours is compiled with.
add_library(weave_options INTERFACE)
target_compile_options(weave_options INTERFACE -Wall -Wextra -Wno-missing-field-initializers
                                               $<$<BOOL:${WEAVE_WERROR}>:-Werror>)
# GCC takes the inline storage of LLVM's small maps for uninitialized.
target_compile_options(weave_options INTERFACE $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)

# Sets what the objects of the library need. The same ones go into the command and into the shared library.
function(weave_library_objects target)
  target_link_libraries(${target} PRIVATE weave_options)
  target_compile_options(${target} PRIVATE -ffunction-sections -fdata-sections)
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ${WEAVE_BUILD_SHARED_LIBRARY}
                                             CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
endfunction()

# weave_layer(NAME USES...) makes the current folder the library weave_NAME. Its headers are included as "NAME/x.h".
# Including a layer that is neither among USES nor below one of them fails the build.
function(weave_layer name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cc)
  add_library(weave_${name} STATIC ${sources})
  weave_library_objects(weave_${name})
  target_include_directories(weave_${name} PUBLIC ${PROJECT_SOURCE_DIR})
  target_link_libraries(weave_${name} PUBLIC ${ARGN})

  set(visible ${name})
  foreach(used IN LISTS ARGN)
    get_property(below GLOBAL PROPERTY WEAVE_VISIBLE_FROM_${used})
    list(APPEND visible ${below})
  endforeach()
  set_property(GLOBAL PROPERTY WEAVE_VISIBLE_FROM_weave_${name} ${visible})
  add_custom_command(
    TARGET weave_${name} PRE_LINK
    COMMAND ${CMAKE_COMMAND} -DFOLDER=${CMAKE_CURRENT_SOURCE_DIR} "-DVISIBLE=${visible}" -P
            ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/CheckLayer.cmake
    VERBATIM)

  if(WEAVE_PRECOMPILE_HEADERS AND name STREQUAL ir)
    # Those of others that most sources include. A header of ours would put the checkout's path in ccache's keys.
    target_precompile_headers(
      weave_ir PRIVATE
      <llvm/ADT/DenseMap.h>
      <llvm/ADT/DenseSet.h>
      <llvm/ADT/MapVector.h>
      <llvm/ADT/STLExtras.h>
      <llvm/ADT/SetVector.h>
      <llvm/ADT/SmallPtrSet.h>
      <llvm/ADT/StringExtras.h>
      <llvm/ADT/StringMap.h>
      <llvm/Support/Allocator.h>
      <llvm/Support/Error.h>
      <spirv/unified1/spirv.hpp11>
      <algorithm>
      <charconv>
      <deque>
      <map>
      <optional>
      <set>
      <span>
      <string>
      <vector>)
  elseif(WEAVE_PRECOMPILE_HEADERS)
    target_precompile_headers(weave_${name} REUSE_FROM weave_ir)
  endif()
endfunction()
