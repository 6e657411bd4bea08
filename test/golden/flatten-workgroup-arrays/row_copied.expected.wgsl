// Translated from SPIR-V by spirv-weave.

var<workgroup> tile: array<array<u32, 3>, 2>;

@compute @workgroup_size(2, 2)
fn main() {
  tile[1] = tile[0];
}
