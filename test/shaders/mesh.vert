// Attributes of each component type, a matrix attribute, instancing, and each kind of interpolation.
#version 450

layout(location = 0) in vec3 position;
layout(location = 1) in uvec2 material;
layout(location = 3) in mat2 skew;
layout(location = 6) in int layer;

layout(set = 0, binding = 0) uniform Camera { mat4 projection; mat3x2 toTexture; } camera;
layout(set = 0, binding = 1) uniform sampler2D heights;
layout(push_constant) uniform Object { mat4 model; } object;

layout(location = 0) out vec2 uv;
layout(location = 1) flat out ivec2 ids;
layout(location = 4) noperspective out float height;

void main() {
  uv = skew * (camera.toTexture * position);
  height = textureLod(heights, uv, 1.0).r;
  ids = ivec2(material.x + 8 * material.y + 512 * gl_VertexIndex, layer - gl_InstanceIndex);
  gl_Position = camera.projection * object.model * vec4(position + vec3(0.1 * gl_InstanceIndex, 0, 0), 1);
}
