// Translated from SPIR-V by spirv-weave.

struct data_block {
  member0: array<u32>,
}

@group(0) @binding(0) var<storage, read_write> data: data_block;

@compute @workgroup_size(1)
fn main() {
  let v23 = data.member0[0];
  var v29 = 0u;
  for (var v57 = 0u; v57 < v23; v57++) {
    v29 = v29 + (v57 * v57);
  }
  data.member0[0] = v29;
}
