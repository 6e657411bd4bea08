// Textures of each dimension, combined and separate samplers, a shadow map, derivatives, discard and depth.
#version 450

layout(location = 0) in vec3 direction;
layout(location = 2) flat in int layer;

layout(set = 0, binding = 0) uniform sampler2D albedo;
layout(set = 0, binding = 1) uniform samplerCube sky;
layout(set = 0, binding = 2) uniform sampler2DShadow shadows;
layout(set = 1, binding = 0) uniform texture2DArray decals;
layout(set = 1, binding = 1) uniform sampler shared_sampler;
layout(set = 1, binding = 2) uniform texture3D fog;
layout(set = 1, binding = 3) uniform usampler2D ids;
layout(push_constant) uniform Material { float bias; } material;

layout(location = 0) out vec4 color;
layout(location = 1) out vec3 glow;
layout(location = 3) out uvec2 picked;

void main() {
  color = texture(albedo, direction.xy, material.bias) + texture(sky, direction) * texture(shadows, direction);
  color += texture(sampler2DArray(decals, shared_sampler), vec3(direction.yx, layer));
  glow = textureLod(sampler3D(fog, shared_sampler), direction, 0.5).rgb + abs(dFdy(direction));
  picked = uvec2(texelFetch(ids, ivec2(gl_FragCoord.xy) % textureSize(ids, 1), 1).g, gl_FrontFacing);
  gl_FragDepth = fract(color.a);
  if (int(gl_FragCoord.x + 2 * gl_FragCoord.y) % 7 == 0)
    discard;
}
