// Translated from SPIR-V by spirv-weave.

struct Data {
  at: array<u32>,
}

@group(0) @binding(0) var<storage, read_write> data: Data;

@compute @workgroup_size(1)
fn main() {
  let v17 = data.at[0];
  let v18 = data.at[1];
  data.at[0] = 2u;
  data.at[1] = 2u;
  data.at[v18] = v17 + data.at[0];
}
