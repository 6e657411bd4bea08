weave_layer(host weave_target)

# Each fixed part of the generated code becomes a string literal. They end up in one file, so imports are left out.
foreach(file runtime.ts log.ts log_buffer.ts runtime.rs log.rs log_buffer.rs)
  file(READ code/${file} text)
  string(REGEX REPLACE "^(import [^\n]*\n)+[\r\n]*" "" text "${text}")
  file(CONFIGURE OUTPUT ${file}.inc CONTENT "R\"embedded(@text@)embedded\"\n" @ONLY)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS code/${file})
endforeach()
target_include_directories(weave_host PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
