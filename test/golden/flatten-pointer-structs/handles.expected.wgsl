// Translated from SPIR-V by spirv-weave.

struct clock_block {
  member0: array<u32>,
}

@group(0) @binding(0) var<storage, read> clock: clock_block;
@group(0) @binding(1) var day: texture_2d<f32>;
@group(0) @binding(2) var night: texture_2d<f32>;
@group(0) @binding(3) var linear: sampler;

var<private> uv: vec2<f32>;
var<private> color: vec4<f32>;

@diagnostic(off, derivative_uniformity)
fn shade(image_tag: u32) {
  var v38: vec4<f32>;
  if image_tag == 0u {
    let v57 = textureSample(day, linear, uv);
    v38 = v57;
  } else {
    let v59 = textureSample(night, linear, uv);
    v38 = v59;
  }
  color = v38;
}

@fragment
fn main(@location(0) uv_in: vec2<f32>) -> @location(0) vec4<f32> {
  uv = uv_in;
  shade(select(1u, 0u, clock.member0[0] < 18u));
  return color;
}
