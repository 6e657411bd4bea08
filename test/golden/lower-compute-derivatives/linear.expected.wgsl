// Translated from SPIR-V by spirv-weave.

struct global5_block {
  member0: array<f32>,
}

@group(0) @binding(0) var<storage, read_write> global5: global5_block;

var<workgroup> quad_cells: array<f32, 4>;
var<private> own_quad_cell: u32;

fn quad_derivative(a: f32, b: u32) -> f32 {
  let v39 = own_quad_cell;
  quad_cells[v39] = a;
  workgroupBarrier();
  let v45 = quad_cells[v39 | b];
  let v49 = quad_cells[v39 & (~b)];
  workgroupBarrier();
  return v45 - v49;
}

@compute @workgroup_size(4)
fn main(@builtin(local_invocation_index) global2: u32) {
  own_quad_cell = global2;
  let v21 = quad_derivative(global5.member0[global2], 1u);
  global5.member0[global2] = v21;
}
