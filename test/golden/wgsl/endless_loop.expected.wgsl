// Translated from SPIR-V by spirv-weave.

struct Data {
  at: array<u32>,
}

@group(0) @binding(0) var<storage, read_write> data: Data;

var<private> panicked: bool = false;

fn checked(v1: u32) -> u32 {
  if v1 < 2u {
    return v1;
  }
  panicked = true;
  return 0u;
}

@compute @workgroup_size(1)
fn main() {
  let v1 = checked(data.at[0]);
  if panicked {
    return;
  }
  data.at[1] = v1;
}
