#version 450
// Some invocations print, and some abort, between barriers that all of the others must pass.
#extension GL_EXT_debug_printf : require
#extension GL_EXT_abort : require
layout(local_size_x = 8) in;
layout(binding = 0) buffer Data { uint values[]; };
shared uint shared_values[8];

uint neighbour(uint self, uint value) {
  shared_values[self] = value;
  if (self == 2)
    debugPrintfEXT("offers %u", value);
  barrier();
  uint result = shared_values[(self + 1) % 8];
  barrier();
  return result;
}

void main() {
  uint self = gl_LocalInvocationID.x;
  uint value = values[gl_GlobalInvocationID.x];
  for (uint round = 0; round <= gl_WorkGroupID.x; ++round) {
    value += neighbour(self, value);
    if (self == 6 && round == 1)
      abortEXT("gives up with %u", value);
  }
  if (value == 0)
    abortEXT("is zero");
  values[gl_GlobalInvocationID.x] = value;
}
