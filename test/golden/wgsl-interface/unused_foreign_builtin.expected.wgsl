// Translated from SPIR-V by spirv-weave.

var<private> output0: f32;
var<private> position: vec4<f32>;

@fragment
fn main() -> @location(0) vec4<f32> {
  output0 = 1.0f;
  return vec4<f32>(output0, 0, 0, 1);
}
