# The shared library, and what `cmake --install` and CPack deliver.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

option(WEAVE_BUNDLE_LIBRARIES "Install the shared libraries that do not come from the system, such as conda's" ON)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/spirv-weave)
set(bundle_dir ${CMAKE_INSTALL_LIBDIR}/spirv-weave)
file(RELATIVE_PATH bundle_from_bin ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR}/spirv-weave)

# LLVM and the layers are linked in and hidden, so a program that uses the library needs neither.
add_library(weave_shared SHARED $<TARGET_OBJECTS:weave_api>)
target_link_libraries(weave_shared PRIVATE weave_api weave_bridge_built_in)
target_include_directories(weave_shared INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                                  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_compile_features(weave_shared INTERFACE cxx_std_20)
target_link_options(weave_shared PRIVATE LINKER:--version-script=${CMAKE_CURRENT_LIST_DIR}/exports.map
                                         LINKER:--exclude-libs=ALL)
set_target_properties(
  weave_shared
  PROPERTIES OUTPUT_NAME spirv-weave
             EXPORT_NAME spirv-weave
             VERSION ${PROJECT_VERSION}
             SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
             LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib
             LINK_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/exports.map)
set_target_properties(spirv-weave PROPERTIES EXPORT_NAME command)

# LLVM Support brings zlib, zstd and z3 along for code that we never call.
foreach(target spirv-weave weave_shared)
  target_link_options(${target} PRIVATE LINKER:--gc-sections LINKER:--as-needed)
endforeach()

# For a run path that it is to rewrite, CMake makes room with empty entries, and those load libraries from the current
# folder. So both are linked with their final run path, followed by the folders of their dependencies, which Bundle.cmake
# cuts off.
set_target_properties(spirv-weave weave_shared PROPERTIES BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH_USE_LINK_PATH ON)
if(WEAVE_BUNDLE_LIBRARIES)
  set_target_properties(spirv-weave PROPERTIES INSTALL_RPATH $ORIGIN/${bundle_from_bin})
  set_target_properties(weave_shared PROPERTIES INSTALL_RPATH $ORIGIN/spirv-weave)
endif()
if(WEAVE_LOADS_BRIDGE)
  set_target_properties(spirv-weave PROPERTIES INSTALL_RPATH $ORIGIN/${bundle_from_bin})
  set_target_properties(weave_bridge_module PROPERTIES BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH_USE_LINK_PATH ON
                                                       INSTALL_RPATH $ORIGIN)
  # So that the command finds the module before it is installed, even if it is copied elsewhere.
  target_link_options(spirv-weave PRIVATE LINKER:-rpath,$<TARGET_FILE_DIR:weave_bridge_module>)
  install(TARGETS weave_bridge_module DESTINATION ${bundle_dir})
  set(bridge_module $<TARGET_FILE_NAME:weave_bridge_module>)
endif()

# The same names as in the package, for a project that adds this one as a subdirectory.
add_library(spirv-weave::spirv-weave ALIAS weave_shared)
add_executable(spirv-weave::command ALIAS spirv-weave)
include(${CMAKE_CURRENT_LIST_DIR}/AddWgsl.cmake)

install(TARGETS spirv-weave weave_shared EXPORT spirv-weave-targets)
install(DIRECTORY include/weave TYPE INCLUDE)
install(FILES LICENSE-APACHE LICENSE-MIT TYPE DOC)
install(DIRECTORY bindings/rust/ DESTINATION ${CMAKE_INSTALL_DATADIR}/spirv-weave/rust
        PATTERN target EXCLUDE PATTERN Cargo.lock EXCLUDE)
configure_file(${CMAKE_CURRENT_LIST_DIR}/Bundle.cmake.in Bundle.cmake.in @ONLY)
file(GENERATE OUTPUT Bundle-$<CONFIG>.cmake INPUT ${PROJECT_BINARY_DIR}/Bundle.cmake.in)
install(SCRIPT ${PROJECT_BINARY_DIR}/Bundle-$<CONFIG>.cmake)

install(EXPORT spirv-weave-targets NAMESPACE spirv-weave:: DESTINATION ${package_dir})
configure_package_config_file(${CMAKE_CURRENT_LIST_DIR}/spirv-weave-config.cmake.in package/spirv-weave-config.cmake
                              INSTALL_DESTINATION ${package_dir} PATH_VARS bundle_dir)
write_basic_package_version_file(package/spirv-weave-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/package/spirv-weave-config.cmake
              ${PROJECT_BINARY_DIR}/package/spirv-weave-config-version.cmake ${CMAKE_CURRENT_LIST_DIR}/AddWgsl.cmake
        DESTINATION ${package_dir})

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_STRIP_FILES ON)
  string(TOLOWER "spirv-weave-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR}" CPACK_PACKAGE_FILE_NAME)
  include(CPack)
endif()
