// Translated from SPIR-V by spirv-weave.
// @group(0) @binding(950) is @group(0) @binding(0) once more, as a float texture
// @group(0) @binding(901) is @group(0) @binding(1) once more, as a comparison sampler

@group(0) @binding(0) var shadow: texture_depth_2d;
@group(0) @binding(1) var state: sampler;
@group(0) @binding(901) var state_comparison: sampler_comparison;
@group(0) @binding(950) var shadow_color: texture_2d<f32>;

var<private> color: vec4<f32>;

@fragment
fn main() -> @location(0) vec4<f32> {
  let shadow_texel = textureSampleCompare(shadow, state_comparison, vec2<f32>(), 1.0f);
  let shadow_texel_1 = vec4<f32>(textureSampleLevel(shadow, state, vec2<f32>(), i32(ceil(1.0f - 0.5))), 0.0, 0.0, 1.0);
  let shadow_color_texel = textureSampleBias(shadow_color, state, vec2<f32>(), shadow_texel);
  color = shadow_texel_1 + vec4<f32>(shadow_color_texel.x, 0.0f, 0.0f, 1.0f);
  return color;
}
