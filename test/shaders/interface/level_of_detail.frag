#version 450
#extension GL_ARB_sparse_texture_clamp : require
// A least level of detail, above and below the one that the derivatives give.
layout(binding = 0) uniform sampler2D plane;
layout(location = 0) out vec4 color[3];

void main() {
  vec2 at = gl_FragCoord.xy / vec2(8, 4);
  color[0] = textureClampARB(plane, at, 2.0);
  color[1] = textureClampARB(plane, at, 0.5);
  color[2] = vec4(textureQueryLod(plane, at), textureQueryLod(plane, at * 8.0));
}
