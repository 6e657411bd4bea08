// Translated from SPIR-V by spirv-weave.

enable wgpu_per_vertex;

var<private> global2: f32;

@fragment
fn main(@location(0) @interpolate(per_vertex) global3_0: array<f32, 3>) -> @location(0) vec4<f32> {
  let global3 = array<f32, 3>(global3_0[0], global3_0[1], global3_0[2]);
  global2 = global3[2];
  return vec4<f32>(global2, 0, 0, 1);
}
