#version 450
// Fetches, gathers, integer textures and sizes.
layout(local_size_x = 4, local_size_y = 4) in;
layout(binding = 0) uniform sampler2D plane;
layout(binding = 1) uniform sampler2DArray layers;
layout(binding = 2) uniform usampler2D numbers;
layout(binding = 3) uniform isampler2DArray signedLayers;
layout(binding = 4) uniform samplerCubeArray cubes;
layout(binding = 5) writeonly buffer Results { vec4 results[16][12]; };

void main() {
  ivec2 texel = ivec2(gl_LocalInvocationID.xy);
  vec2 at = (vec2(texel) * 5.0 - 3.7) / vec2(16, 8);
  const ivec2 corners[4] = {ivec2(-1, 0), ivec2(2, 3), ivec2(-20, 1), ivec2(0, 9)};
  uint i = gl_LocalInvocationIndex;
  results[i][0] = texelFetch(plane, texel, 1) + texelFetchOffset(plane, texel, 0, ivec2(3, 1));
  results[i][1] = texelFetchOffset(layers, ivec3(texel, 2), 0, ivec2(5, 2));
  results[i][2] = textureGather(plane, at, 2) + textureGatherOffset(layers, vec3(at, 1), ivec2(1, -2), 3);
  results[i][3] = textureGatherOffset(layers, vec3(at, 2), texel - 2, 1);
  results[i][4] = textureGatherOffsets(plane, at, corners, 1);
  results[i][5] = vec4(textureLod(numbers, at, 0.0));
  results[i][6] = vec4(textureLod(numbers, (vec2(texel) + 0.5) / vec2(16, 8), 0.0));
  results[i][7] = vec4(textureLodOffset(signedLayers, vec3(at, 1), 0.0, ivec2(2, 1)));
  results[i][8] = vec4(textureGather(numbers, at, 1)) + vec4(texelFetch(signedLayers, ivec3(texel, 0), 0));
  results[i][9] = vec4(textureSize(layers, texel.x % 3), textureQueryLevels(plane));
  results[i][10] = vec4(textureSize(cubes, 1), textureSize(numbers, 2).x);
}
