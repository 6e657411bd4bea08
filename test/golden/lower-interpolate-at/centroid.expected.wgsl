// Translated from SPIR-V by spirv-weave.

var<private> global3: f32;

@fragment
fn main(@location(0) @interpolate(perspective, centroid) global4: f32) -> @location(0) vec4<f32> {
  global3 = global4;
  return vec4<f32>(global3, 0, 0, 1);
}
