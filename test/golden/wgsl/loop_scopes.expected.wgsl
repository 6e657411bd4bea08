// Translated from SPIR-V by spirv-weave.

struct Data {
  at: array<u32>,
}

@group(0) @binding(0) var<storage, read_write> data: Data;

@compute @workgroup_size(1)
fn main() {
  var i = 0u;
  var stride: u32;
  loop {
    if (i & 1u) == 1u {
      stride = 1u;
      continue;
    }
    stride = data.at[0];
    continuing {
      let v20 = i + stride;
      let v21 = v20 >= data.at[1];
      if !v21 {
        i = v20;
      }
      break if v21;
    }
  }
  data.at[0] = i;
}
