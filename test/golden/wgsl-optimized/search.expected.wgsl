// Translated from SPIR-V by spirv-weave.

struct data_block {
  member0: array<u32>,
}

@group(0) @binding(0) var<storage, read_write> data: data_block;

@compute @workgroup_size(1)
fn main() {
  var v29 = 100u;
  for (var v20 = 0u; v20 < 8u; v20++) {
    if data.member0[v20] == 7u {
      v29 = v20;
      break;
    }
  }
  data.member0[0] = v29;
}
