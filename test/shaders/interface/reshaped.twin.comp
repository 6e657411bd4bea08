#version 450
layout(binding = 0) uniform sampler2DArray rows;
layout(binding = 1) uniform sampler2D row;
layout(binding = 2, r32f) readonly uniform image2DArray faces;
layout(binding = 3) writeonly buffer Results { vec4 results[4]; };

void main() {
  results[0] = textureLodOffset(rows, vec3(0.3, 0.5, 2), 1.0, ivec2(-2, 0)) + texelFetch(rows, ivec3(5, 0, 1), 0);
  results[1] = textureGrad(row, vec2(0.7, 0.5), vec2(0.125, 0), vec2(0));
  results[2] = imageLoad(faces, ivec3(1, 2, 2));
  results[3] = vec4(textureSize(rows, 1).xz, textureSize(row, 0).x, imageSize(faces).y);
}
