// Translated from SPIR-V by spirv-weave.

var<private> output0: f32;

@fragment
fn main(@location(0) @interpolate(perspective, centroid) input0: f32) -> @location(0) vec4<f32> {
  output0 = input0;
  return vec4<f32>(output0, 0, 0, 1);
}
