#version 450
// Two texels go by for each pixel, which is level 1. The texture has the levels 0 to 2.
layout(binding = 0) uniform sampler2D plane;
layout(location = 0) out vec4 color[3];

void main() {
  vec2 at = gl_FragCoord.xy / vec2(8, 4);
  color[0] = textureLod(plane, at, 2.0);
  color[1] = textureLod(plane, at, 1.0);
  color[2] = vec4(1, 1, 2, 4);
}
