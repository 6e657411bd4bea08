add_test(NAME python COMMAND ${Python3_EXECUTABLE} -m pytest -q WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(python PROPERTIES LABELS python ENVIRONMENT SPIRV_WEAVE=${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/spirv-weave)

find_package(GTest REQUIRED)
add_subdirectory(fuzz)

# Golden files are found when the runner starts; only a new folder needs CMake to run again.
add_executable(weave-golden runner/golden_case.cc runner/golden_run.cc runner/main.cc)
target_link_libraries(weave-golden PRIVATE weave_options weave_llvm SPIRV-Tools-opt GTest::gtest)
target_compile_definitions(weave-golden PRIVATE WEAVE_GOLDEN_DIR="${CMAKE_CURRENT_SOURCE_DIR}/golden"
                                                WEAVE_COMMAND="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/spirv-weave")
add_dependencies(weave-golden spirv-weave)

file(GLOB golden_folders CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/golden golden/*)
foreach(folder IN LISTS golden_folders)
  string(REPLACE "-" "_" suite ${folder})
  add_test(NAME golden.${folder} COMMAND weave-golden --gtest_filter=${suite}.* --gtest_brief=1)
  set_tests_properties(golden.${folder} PROPERTIES LABELS golden)
endforeach()

file(GLOB unit_sources CONFIGURE_DEPENDS unit/*.cc)
add_executable(weave-unit ${unit_sources})
target_link_libraries(weave-unit PRIVATE weave_options weave_api weave_pipeline weave_bridge_linked GTest::gtest_main)
target_compile_definitions(weave-unit PRIVATE WEAVE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
add_test(NAME unit COMMAND weave-unit --gtest_brief=1)
set_tests_properties(unit PROPERTIES LABELS unit)
