option(WEAVE_BUILD_FUZZERS "Build weave-fuzz (needs clang, and fuzzer-no-link in WEAVE_SANITIZE)" OFF)

add_library(weave_fuzz_targets STATIC EXCLUDE_FROM_ALL mutator.cc targets.cc)
target_link_libraries(weave_fuzz_targets PUBLIC weave_options weave_api weave_pipeline)

add_executable(weave-mutants mutants.cc)
target_link_libraries(weave-mutants PRIVATE weave_fuzz_targets weave_bridge_linked)

if(WEAVE_BUILD_FUZZERS)
  if(NOT WEAVE_SANITIZE MATCHES fuzzer-no-link)
    message(FATAL_ERROR "WEAVE_BUILD_FUZZERS needs fuzzer-no-link in WEAVE_SANITIZE; scripts/fuzz sets both")
  endif()
  add_executable(weave-fuzz fuzzer.cc)
  target_link_libraries(weave-fuzz PRIVATE weave_fuzz_targets weave_bridge_linked)
  target_link_options(weave-fuzz PRIVATE -fsanitize=fuzzer)
endif()

add_executable(weave-fuzz-replay replay_test.cc)
target_link_libraries(weave-fuzz-replay PRIVATE weave_fuzz_targets weave_bridge_linked GTest::gtest_main)
target_compile_definitions(weave-fuzz-replay PRIVATE WEAVE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
add_test(NAME fuzz-replay COMMAND weave-fuzz-replay --gtest_brief=1)
set_tests_properties(fuzz-replay PROPERTIES LABELS unit)
