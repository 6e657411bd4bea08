// Translated from SPIR-V by spirv-weave.

enable wgpu_per_vertex;

var<private> output0: f32;

@fragment
fn main(@location(0) @interpolate(per_vertex) input0_0: array<f32, 3>) -> @location(0) vec4<f32> {
  let input0 = array<f32, 3>(input0_0[0], input0_0[1], input0_0[2]);
  output0 = input0[2];
  return vec4<f32>(output0, 0, 0, 1);
}
