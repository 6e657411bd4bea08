// Translated from SPIR-V by spirv-weave.

@group(0) @binding(0) var albedo: texture_2d<f32>;

var<private> lod: vec2<f32>;

@fragment
fn main(@location(0) at: vec2<f32>) -> @location(0) vec4<f32> {
  let v1 = dpdx(at);
  let v2 = dpdy(at);
  let albedo_size = textureDimensions(albedo);
  let albedo_size_f32 = vec2<f32>(albedo_size);
  let v3 = log2(max(max(length(v1 * albedo_size_f32), 1e-18f), max(length(v2 * albedo_size_f32), 1e-18f)));
  let v4 = textureNumLevels(albedo);
  lod = vec2<f32>(clamp(v3, 0.0f, f32(v4 - 1u)), v3);
  return vec4<f32>(lod, 0, 1);
}
