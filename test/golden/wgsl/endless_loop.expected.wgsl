// Translated from SPIR-V by spirv-weave.

struct Data {
  at: array<u32>,
}

@group(0) @binding(0) var<storage, read_write> data: Data;

var<private> panicked: bool = false;

fn checked(v21: u32) -> u32 {
  if v21 < 2u {
    return v21;
  }
  panicked = true;
  return 0u;
}

@compute @workgroup_size(1)
fn main() {
  let v20 = checked(data.at[0]);
  if panicked {
    return;
  }
  data.at[1] = v20;
}
