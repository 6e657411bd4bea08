// Translated from SPIR-V by spirv-weave.
// the sampler of @group(0) @binding(0) is at @group(0) @binding(700)

@group(0) @binding(0) var shadow: texture_2d<f32>;
@group(0) @binding(700) var shadow_sampler: sampler;

var<private> color: vec4<f32>;

@fragment
fn main() -> @location(0) vec4<f32> {
  let shadow_texel = textureSampleBias(shadow, shadow_sampler, vec2<f32>(), 1.0f);
  color = shadow_texel;
  return color;
}
