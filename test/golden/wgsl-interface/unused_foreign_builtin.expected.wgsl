// Translated from SPIR-V by spirv-weave.

var<private> global2: f32;
var<private> global3: vec4<f32>;

@fragment
fn main() -> @location(0) vec4<f32> {
  global2 = 1.0f;
  return vec4<f32>(global2, 0, 0, 1);
}
