#version 450
layout(push_constant) uniform Push { float scale; } push;
layout(location = 0) in vec2 position;
layout(location = 3) in uvec3 tint;
layout(location = 0) flat out uvec3 shade;

void main() {
  gl_Position = vec4(position * push.scale, 0.0, 1.0);
  gl_PointSize = 4.0;
  shade = tint;
}
