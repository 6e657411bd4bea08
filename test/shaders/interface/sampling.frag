#version 450
// Each way to sample a float texture, on each shape.
layout(binding = 0) uniform sampler2D plane;
layout(binding = 1) uniform sampler2DArray layers;
layout(binding = 2) uniform sampler3D volume;
layout(binding = 3) uniform samplerCube cube;
layout(binding = 4) uniform samplerCubeArray cubes;
layout(binding = 5) uniform sampler1D row;
layout(location = 0) in vec4 at;
layout(location = 0) out vec4 color[6];

void main() {
  color[0] = texture(plane, at.xy, 1.0) + textureOffset(plane, at.xy, ivec2(-8, 7));
  color[1] = textureLod(layers, vec3(at.xy, 1.5), 1.25) + textureLodOffset(layers, vec3(at.xy, 7.0), 0.0, ivec2(1, 2));
  color[2] = textureGrad(volume, at.xyz, vec3(0.25, 0, 0), vec3(0, 0.25, 0)) + texture(row, at.w);
  color[3] = textureLod(cube, at.xyz, 0.0) + textureLod(cubes, vec4(at.xyz, 0.6), 1.0);
  color[4] = textureProjLod(plane, vec3(at.xy, 2.0), 0.0) + textureProjLod(plane, vec4(at.xy, 9.0, 4.0), 1.0);
  color[5] = textureProjLodOffset(volume, vec4(at.xyz, 2.0), 0.0, ivec3(1, -1, 2));
}
