// Translated from SPIR-V by spirv-weave.

@group(0) @binding(0) var albedo: texture_2d<f32>;
@group(0) @binding(1) var state: sampler;
@group(0) @binding(1) var table: texture_2d<f32>;

var<private> color: vec4<f32>;

@fragment
fn a() -> @location(0) vec4<f32> {
  let albedo_texel = textureSample(albedo, state, vec2<f32>());
  color = albedo_texel;
  return color;
}

@fragment
fn b() -> @location(0) vec4<f32> {
  let table_texel = textureLoad(table, vec2<i32>(), 0);
  color = table_texel;
  return color;
}
