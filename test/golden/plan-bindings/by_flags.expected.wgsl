// Translated from SPIR-V by spirv-weave.
// the push constants are the uniform buffer at @group(0) @binding(5)
// the sampler of @group(0) @binding(4) is at @group(2) @binding(0)
// the sampler of @group(0) @binding(1) is at @group(0) @binding(701)

struct Constants {
  tint: vec4<f32>,
}

@group(0) @binding(1) var first: texture_2d<f32>;
@group(0) @binding(4) var second: texture_2d<f32>;
@group(0) @binding(5) var<uniform> constants: Constants;
@group(0) @binding(701) var first_sampler: sampler;
@group(2) @binding(0) var second_sampler: sampler;

var<private> color: vec4<f32>;

@fragment
fn main() -> @location(0) vec4<f32> {
  let first_texel = textureSample(first, first_sampler, vec2<f32>());
  let second_texel = textureSample(second, second_sampler, vec2<f32>());
  color = (first_texel + second_texel) * constants.tint;
  return color;
}
