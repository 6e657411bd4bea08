// Translated from SPIR-V by spirv-weave.

@group(0) @binding(0) var<storage, read_write> global1: array<f32>;

var<workgroup> quad_cells: array<f32, 4>;
var<private> own_quad_cell: u32;

fn quad_derivative(a: f32, b: u32) -> f32 {
  let own_quad_cell_value = own_quad_cell;
  quad_cells[own_quad_cell_value] = a;
  workgroupBarrier();
  let quad_cells_item = quad_cells[own_quad_cell_value | b];
  let quad_cells_item_1 = quad_cells[own_quad_cell_value & (~b)];
  workgroupBarrier();
  return quad_cells_item - quad_cells_item_1;
}

@compute @workgroup_size(4)
fn main(@builtin(local_invocation_index) local_invocation_index: u32) {
  own_quad_cell = local_invocation_index;
  let v1 = quad_derivative(global1[local_invocation_index], 1u);
  global1[local_invocation_index] = v1;
}
