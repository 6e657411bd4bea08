// Translated from SPIR-V by spirv-weave.

@group(0) @binding(0) var map: texture_depth_2d;
@group(0) @binding(1) var cmp: sampler_comparison;

var<private> c: vec4<f32>;

@fragment
fn main(@location(0) p: vec4<f32>) -> @location(0) vec4<f32> {
  let v1 = p.xyz;
  let map_texel = textureSampleCompareLevel(map, cmp, v1.xy, v1.z);
  c = vec4<f32>(map_texel);
  return c;
}
