# Makes the static SPIRV-Tools-opt of WEAVE_SPIRV_TOOLS_SOURCE. It keeps the SPIRV-Headers that it was released with,
# whose grammar its tables must fit.
block()
  set(SPIRV-Headers_SOURCE_DIR ${WEAVE_SPIRV_TOOLS_SOURCE}/external/spirv-headers)
  set(CMAKE_POLICY_DEFAULT_CMP0077 NEW)
  set(CMAKE_CXX_VISIBILITY_PRESET hidden)
  set(SPIRV_SKIP_EXECUTABLES ON)
  set(SPIRV_SKIP_TESTS ON)
  set(SPIRV_WERROR OFF)
  set(SPIRV_WARN_EVERYTHING OFF)
  set(SKIP_SPIRV_TOOLS_INSTALL ON)
  add_subdirectory(${WEAVE_SPIRV_TOOLS_SOURCE} spirv-tools EXCLUDE_FROM_ALL SYSTEM)
  # With exceptions, since the bridge catches std::bad_alloc.
  foreach(target SPIRV-Tools-static SPIRV-Tools-opt)
    target_compile_options(${target} PRIVATE -w -fexceptions)
  endforeach()
  target_precompile_headers(SPIRV-Tools-static PRIVATE ${WEAVE_SPIRV_TOOLS_SOURCE}/source/pch_source.h)
  target_precompile_headers(SPIRV-Tools-opt PRIVATE ${WEAVE_SPIRV_TOOLS_SOURCE}/source/opt/pch_source_opt.h)
endblock()
