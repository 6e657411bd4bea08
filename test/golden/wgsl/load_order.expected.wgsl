// Translated from SPIR-V by spirv-weave.

struct Data {
  at: array<u32>,
}

@group(0) @binding(0) var<storage, read_write> data: Data;

@compute @workgroup_size(1)
fn main() {
  let at_item = data.at[0];
  let at_item_1 = data.at[1];
  data.at[0] = 2u;
  data.at[1] = 2u;
  data.at[at_item_1] = at_item + data.at[0];
}
