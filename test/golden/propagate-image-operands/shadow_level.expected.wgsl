// Translated from SPIR-V by spirv-weave.

@group(0) @binding(0) var map: texture_depth_2d;
@group(0) @binding(1) var cmp: sampler_comparison;

var<private> c: vec4<f32>;

@fragment
fn main(@location(0) p: vec4<f32>) -> @location(0) vec4<f32> {
  let v27 = p.xyz;
  let v30 = textureSampleCompareLevel(map, cmp, v27.xy, v27.z);
  c = vec4<f32>(v30);
  return c;
}
