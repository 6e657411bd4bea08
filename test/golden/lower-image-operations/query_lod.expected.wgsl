// Translated from SPIR-V by spirv-weave.

@group(0) @binding(0) var albedo: texture_2d<f32>;

var<private> lod: vec2<f32>;

@fragment
fn main(@location(0) at: vec2<f32>) -> @location(0) vec4<f32> {
  let v18 = dpdx(at);
  let v19 = dpdy(at);
  let v24 = textureDimensions(albedo);
  let v25 = vec2<f32>(v24);
  let v35 = log2(max(max(length(v18 * v25), 1e-18f), max(length(v19 * v25), 1e-18f)));
  let v38 = textureNumLevels(albedo);
  lod = vec2<f32>(clamp(v35, 0.0f, f32(v38 - 1u)), v35);
  return vec4<f32>(lod, 0, 1);
}
