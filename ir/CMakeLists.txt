weave_layer(ir weave_bridge weave_llvm SPIRV-Headers::SPIRV-Headers)

get_target_property(spirv_include SPIRV-Headers::SPIRV-Headers INTERFACE_INCLUDE_DIRECTORIES)
find_file(SPIRV_CORE_GRAMMAR spirv/unified1/spirv.core.grammar.json HINTS ${spirv_include} REQUIRED)
set(tables ${CMAKE_CURRENT_BINARY_DIR}/grammar_tables.inc)
add_custom_command(
  OUTPUT ${tables}
  COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/generate_grammar.py ${SPIRV_CORE_GRAMMAR} ${tables}
  DEPENDS generate_grammar.py ${SPIRV_CORE_GRAMMAR})
target_sources(weave_ir PRIVATE ${tables})
target_include_directories(weave_ir PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
