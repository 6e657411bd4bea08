// Translated from SPIR-V by spirv-weave.

@group(0) @binding(0) var albedo: texture_multisampled_2d<f32>;
@group(0) @binding(1) var depth: texture_multisampled_2d<f32>;

var<private> color: vec4<f32>;

@fragment
fn main(@builtin(sample_index) sample_index: u32) -> @location(0) vec4<f32> {
  let sample = i32(sample_index);
  let v23 = i32(textureNumSamples(albedo));
  let v24 = vec2<i32>(textureDimensions(depth));
  let v25 = textureLoad(albedo, vec2<i32>(), sample);
  let v26 = textureLoad(depth, v24, v23);
  color = v25 + v26;
  return color;
}
