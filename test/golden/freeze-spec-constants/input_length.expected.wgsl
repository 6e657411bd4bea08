// Translated from SPIR-V by spirv-weave.

var<private> global3: vec4<f32>;

@vertex
fn main(
    @location(0) global2_0: vec4<f32>,
    @location(1) global2_1: vec4<f32>,
) -> @builtin(position) vec4<f32> {
  let global2 = array<vec4<f32>, 2>(global2_0, global2_1);
  global3 = global2[1];
  return global3;
}
