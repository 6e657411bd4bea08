// Translated from SPIR-V by spirv-weave.

@group(0) @binding(0) var albedo: texture_multisampled_2d<f32>;
@group(0) @binding(1) var depth: texture_multisampled_2d<f32>;

var<private> color: vec4<f32>;

@fragment
fn main(@builtin(sample_index) sample_index: u32) -> @location(0) vec4<f32> {
  let sample = i32(sample_index);
  let v1 = i32(textureNumSamples(albedo));
  let depth_size = vec2<i32>(textureDimensions(depth));
  let albedo_texel = textureLoad(albedo, vec2<i32>(), sample);
  let depth_texel = textureLoad(depth, depth_size, v1);
  color = albedo_texel + depth_texel;
  return color;
}
