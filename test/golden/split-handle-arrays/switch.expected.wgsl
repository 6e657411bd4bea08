// Translated from SPIR-V by spirv-weave.
// the sampler of @group(0) @binding(0) is at @group(0) @binding(700)
// element 0 of the array at @group(0) @binding(0) is at @group(0) @binding(0)
// element 1 of the array at @group(0) @binding(0) is at @group(0) @binding(503)
// element 0 of the array at @group(0) @binding(700) is at @group(0) @binding(700)
// element 1 of the array at @group(0) @binding(700) is at @group(0) @binding(601)

@group(0) @binding(0) var maps_0: texture_2d<f32>;
@group(0) @binding(503) var maps_1: texture_2d<f32>;
@group(0) @binding(601) var maps_sampler_1: sampler;
@group(0) @binding(700) var maps_sampler_0: sampler;

var<private> color: vec4<f32>;

@diagnostic(off, derivative_uniformity)
@fragment
fn main(
    @location(0) @interpolate(flat) which: u32,
    @location(1) uv: vec2<f32>,
) -> @location(0) vec4<f32> {
  var v1: vec4<f32>;
  switch which {
    case 0u: {
      let maps_0_texel = textureSample(maps_0, maps_sampler_0, uv);
      v1 = maps_0_texel;
    }
    default: {
      let maps_1_texel = textureSample(maps_1, maps_sampler_1, uv);
      v1 = maps_1_texel;
    }
  }
  let maps_1_texel_1 = textureSample(maps_1, maps_sampler_1, uv);
  color = v1 + maps_1_texel_1;
  return color;
}
