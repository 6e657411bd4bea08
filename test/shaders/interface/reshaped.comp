#version 450
// Images that become 2D ones.
layout(binding = 0) uniform sampler1DArray rows;
layout(binding = 1) uniform sampler1D row;
layout(binding = 2, r32f) readonly uniform imageCube faces;
layout(binding = 3) writeonly buffer Results { vec4 results[4]; };

void main() {
  results[0] = textureLodOffset(rows, vec2(0.3, 2), 1.0, -2) + texelFetch(rows, ivec2(5, 1), 0);
  results[1] = textureGrad(row, 0.7, 0.125, 0.0);
  results[2] = imageLoad(faces, ivec3(1, 2, 2));
  results[3] = vec4(textureSize(rows, 1), textureSize(row, 0), imageSize(faces).y);
}
