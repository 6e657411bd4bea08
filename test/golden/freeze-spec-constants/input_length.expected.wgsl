// Translated from SPIR-V by spirv-weave.

var<private> position: vec4<f32>;

@vertex
fn main(
    @location(0) input0_0: vec4<f32>,
    @location(1) input0_1: vec4<f32>,
) -> @builtin(position) vec4<f32> {
  let input0 = array<vec4<f32>, 2>(input0_0, input0_1);
  position = input0[1];
  return position;
}
