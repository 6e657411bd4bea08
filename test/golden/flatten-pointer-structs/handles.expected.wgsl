// Translated from SPIR-V by spirv-weave.

@group(0) @binding(0) var<storage, read> clock: array<u32>;
@group(0) @binding(1) var day: texture_2d<f32>;
@group(0) @binding(2) var night: texture_2d<f32>;
@group(0) @binding(3) var linear: sampler;

var<private> uv: vec2<f32>;
var<private> color: vec4<f32>;

@diagnostic(off, derivative_uniformity)
fn shade(image_tag: u32) {
  var v1: vec4<f32>;
  if image_tag == 0u {
    let day_texel = textureSample(day, linear, uv);
    v1 = day_texel;
  } else {
    let night_texel = textureSample(night, linear, uv);
    v1 = night_texel;
  }
  color = v1;
}

@fragment
fn main(@location(0) uv_in: vec2<f32>) -> @location(0) vec4<f32> {
  uv = uv_in;
  shade(select(1u, 0u, clock[0] < 18u));
  return color;
}
