// Translated from SPIR-V by spirv-weave.

struct data_tat_block {
  member0: u32,
}

@group(0) @binding(0) var<storage, read_write> data_tat: data_tat_block;

@compute @workgroup_size(1)
fn main() {
  let v42 = data_tat.member0;
  data_tat.member0 = (((((v42 + 1001u) * 1002u) ^ 1003u) - 1004u) | 1005u) * 1006u;
}
