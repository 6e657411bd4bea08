weave_layer(api weave_headers)
target_link_libraries(weave_api PRIVATE weave_pipeline)
target_compile_definitions(weave_api PRIVATE WEAVE_VERSION="${PROJECT_VERSION}")
