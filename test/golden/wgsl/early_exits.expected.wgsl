// Translated from SPIR-V by spirv-weave.

struct Data {
  at: array<u32>,
}

@group(0) @binding(0) var<storage, read_write> data: Data;

@compute @workgroup_size(1)
fn main() {
  let at_item = data.at[0];
  if at_item >= 2u {
    return;
  }
  if at_item == 0u {
    data.at[1] = 1u;
  } else if at_item == 1u {
    data.at[1] = 2u;
  }
}
