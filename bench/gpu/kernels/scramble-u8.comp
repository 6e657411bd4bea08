// The worst case of a narrow store: each dispatch both sets and clears bits of nearly every byte.
#version 450
#extension GL_EXT_shader_explicit_arithmetic_types_int8 : require
layout(local_size_x = 256) in;
layout(binding = 0) buffer Data { uint8_t data[]; };
void main() { data[gl_GlobalInvocationID.x] = uint8_t(data[gl_GlobalInvocationID.x] * 173u + 91u); }
