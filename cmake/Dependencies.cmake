# LLVM Support and SPIRV-Tools: installed ones, or their sources, for a target that has none installed.
set(WEAVE_LLVM_SOURCE "" CACHE PATH "The llvm folder of LLVM 19's sources, to compile Support from")
set(WEAVE_SPIRV_TOOLS_SOURCE "" CACHE PATH "The sources of SPIRV-Tools, with SPIRV-Headers in their external folder")

find_package(Python3 REQUIRED COMPONENTS Interpreter)
find_package(SPIRV-Headers REQUIRED CONFIG)
if(NOT WEAVE_WASM)
  find_package(Threads REQUIRED)
endif()

if(WEAVE_LLVM_SOURCE)
  include(${CMAKE_CURRENT_LIST_DIR}/cross/LlvmSupport.cmake)
else()
  find_package(LLVM REQUIRED CONFIG)
  add_library(weave_llvm INTERFACE)
  target_include_directories(weave_llvm SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
  target_link_libraries(weave_llvm INTERFACE LLVMSupport)
  if(LLVM_VERSION_MAJOR LESS 16)
    # These two inline members of StringRef have had their present names since then.
    target_compile_definitions(weave_llvm INTERFACE startswith=starts_with endswith=ends_with)
  endif()
endif()

if(WEAVE_WITH_SPIRV_TOOLS AND WEAVE_SPIRV_TOOLS_SOURCE)
  include(${CMAKE_CURRENT_LIST_DIR}/cross/SpirvTools.cmake)
elseif(WEAVE_WITH_SPIRV_TOOLS)
  find_package(SPIRV-Tools REQUIRED CONFIG)
  find_package(SPIRV-Tools-opt REQUIRED CONFIG)
  # Whether the command loads SPIRV-Tools only when it is needed. See bridge/bridge.h.
  get_target_property(spirv_tools_type SPIRV-Tools-opt TYPE)
  if(spirv_tools_type STREQUAL SHARED_LIBRARY AND LINUX AND NOT WEAVE_SANITIZE AND WEAVE_BUILD_SHARED_LIBRARY)
    set(WEAVE_LOADS_BRIDGE ON)
  endif()
endif()
