// Translated from SPIR-V by spirv-weave.
// @group(0) @binding(4) moved to @group(1) @binding(0)
// @group(0) @binding(1) moved to @group(2) @binding(1)
// @group(0) @binding(2) moved to @group(2) @binding(2)
// the push constants are the uniform buffer at @group(1) @binding(1)
// the sampler of @group(1) @binding(0) is at @group(1) @binding(700)
// the sampler of @group(2) @binding(1) is at @group(2) @binding(701)

struct Constants {
  tint: vec4<f32>,
}

@group(1) @binding(0) var second: texture_2d<f32>;
@group(1) @binding(1) var<uniform> constants: Constants;
@group(1) @binding(700) var second_sampler: sampler;
@group(2) @binding(1) var first: texture_2d<f32>;
@group(2) @binding(701) var first_sampler: sampler;

var<private> color: vec4<f32>;

@fragment
fn main() -> @location(0) vec4<f32> {
  let first_texel = textureSample(first, first_sampler, vec2<f32>());
  let second_texel = textureSample(second, second_sampler, vec2<f32>());
  color = (first_texel + second_texel) * constants.tint;
  return color;
}
