find_package(benchmark REQUIRED)
find_program(CARGO cargo REQUIRED)
set(WEAVE_CARGO_TARGET_DIR ${CMAKE_CURRENT_BINARY_DIR}/cargo CACHE PATH "Where cargo builds naga")

# Not part of `all`, because naga takes minutes to compile.
set(naga_shim ${WEAVE_CARGO_TARGET_DIR}/release/libnaga_shim.so)
add_custom_command(
  OUTPUT ${naga_shim}
  COMMAND ${CARGO} build --quiet --release --target-dir ${WEAVE_CARGO_TARGET_DIR}
  COMMAND ${CMAKE_COMMAND} -E touch ${naga_shim}
  DEPENDS naga/Cargo.toml naga/src/lib.rs
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/naga
  COMMENT "Building naga"
  VERBATIM)

add_executable(weave-bench EXCLUDE_FROM_ALL in_process.cc ${naga_shim})
target_link_libraries(weave-bench PRIVATE weave_options weave_api weave_bridge_linked benchmark::benchmark ${naga_shim})
