// Translated from SPIR-V by spirv-weave.

@group(0) @binding(0) var albedo: texture_2d<f32>;

var<private> lod: vec2<f32>;

@fragment
fn main(@location(0) at: vec2<f32>) -> @location(0) vec2<f32> {
  let v16 = at;
  let v18 = dpdx(v16);
  let v19 = dpdy(v16);
  let v24 = textureDimensions(albedo);
  let v25 = vec2<f32>(v24);
  let v34 = log2(max(max(length(v18 * v25), length(v19 * v25)), 1e-30f));
  let v37 = textureNumLevels(albedo);
  lod = vec2<f32>(clamp(v34, 0.0f, f32(v37 - 1u)), v34);
  return lod;
}
