// Four narrow stores that fill a word.
#version 450
#extension GL_EXT_shader_explicit_arithmetic_types_int8 : require
layout(local_size_x = 256) in;
struct Pixel { uint8_t r, g, b, a; };
layout(binding = 0) buffer Data { Pixel pixels[]; };
void main() {
  Pixel p = pixels[gl_GlobalInvocationID.x];
  pixels[gl_GlobalInvocationID.x] = Pixel(p.g, p.b, ~p.r, p.a + uint8_t(91));
}
