#version 450
// Nearly every invocation aborts at one place. One of the last aborts at another, and one prints.
#extension GL_EXT_debug_printf : require
#extension GL_EXT_abort : require
layout(local_size_x = 64) in;
layout(binding = 0) buffer Data { uint rare; uint survivors; };

void check(uint id) {
  if (id % 1024 != 5)
    abortEXT("common %u", id);
}

void main() {
  uint id = gl_GlobalInvocationID.x;
  if (id == rare)
    abortEXT("rare %u", id);
  if (id == rare - 1)
    debugPrintfEXT("last words");
  check(id);
  atomicAdd(survivors, 1);
}
