#version 450
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
layout(local_size_x = 256) in;
layout(binding = 0) buffer Data { uint64_t data[]; };
void main() {
  uint64_t x = data[gl_GlobalInvocationID.x], sum = 0;
  for (int i = 0; i < 64; ++i) sum += (x ^ sum) / (x >> i | 1ul);
  data[gl_GlobalInvocationID.x] = sum;
}
