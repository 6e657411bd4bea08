#version 450
// One resource of each kind that the translation changes. Group 1 stays empty.
#extension GL_EXT_debug_printf : require
#extension GL_EXT_shader_explicit_arithmetic_types : require

layout(local_size_x = 1) in;
layout(constant_id = 0) const int steps = 1;
layout(constant_id = 1) const float gain = 1.0;
layout(constant_id = 2) const bool flips = false;
layout(constant_id = 3) const int64_t wide = 1;
layout(constant_id = 4) const uint kept = 77;

layout(push_constant) uniform Push { float bias; uint index; } push;
layout(set = 0, binding = 0) uniform sampler2D albedo;
layout(set = 0, binding = 1) uniform sampler2DShadow shadow;
layout(set = 0, binding = 2) uniform texture2D plain;
layout(set = 0, binding = 3) uniform sampler nearest;
layout(set = 0, binding = 4, rg16f) uniform readonly imageBuffer texels;
layout(set = 0, binding = 5) uniform sampler2D layers[3];
layout(set = 2, binding = 0) buffer Results { float values[]; };

void main() {
  values[0] = round(255.0 * textureLod(albedo, vec2(0.5), 0.0).r);
  values[1] = textureLod(shadow, vec3(0.5, 0.5, 0.25), 0.0);
  values[2] = round(255.0 * textureLod(sampler2D(plain, nearest), vec2(0.5), 0.0).r);
  values[3] = imageLoad(texels, int(push.index)).g;
  values[4] = push.bias + gain * float(flips ? -steps : steps);
  values[5] = float(int(wide >> 32));
  values[6] = float(int(wide));
  values[7] = float(kept);
  values[8] = round(255.0 * textureLod(layers[push.index], vec2(0.5), 0.0).r);
  debugPrintfEXT("index %u `${0}` \"é\"", push.index);
}
