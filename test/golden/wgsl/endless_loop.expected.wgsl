// Translated from SPIR-V by spirv-weave.

struct Data {
  at: array<u32>,
}

@group(0) @binding(0) var<storage, read_write> data: Data;

fn checked(v21: u32) -> u32 {
  if v21 < 2u {
    return v21;
  }
  loop {
    if false { break; }
  }
  return u32();
}

@compute @workgroup_size(1)
fn main() {
  let v20 = checked(data.at[0]);
  data.at[1] = v20;
}
