#version 450
// It declares another part of the push constants than the vertex shader does.
layout(push_constant) uniform Push { layout(offset = 16) uint gain; } push;
layout(location = 0) flat in uvec3 shade;
layout(location = 0) out vec4 unused;
layout(location = 2) out uvec4 color;

void main() {
  unused = vec4(1.0);
  color = uvec4(shade, 1) * push.gain;
}
