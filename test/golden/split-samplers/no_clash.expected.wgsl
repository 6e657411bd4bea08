// Translated from SPIR-V by spirv-weave.

@group(0) @binding(0) var albedo: texture_2d<f32>;
@group(0) @binding(1) var state: sampler;
@group(0) @binding(1) var table: texture_2d<f32>;

var<private> color: vec4<f32>;

@fragment
fn a() -> @location(0) vec4<f32> {
  let v26 = textureSample(albedo, state, vec2<f32>());
  color = v26;
  return color;
}

@fragment
fn b() -> @location(0) vec4<f32> {
  let v29 = textureLoad(table, vec2<i32>(), 0);
  color = v29;
  return color;
}
