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
      let v1 = i + stride;
      let v2 = v1 >= data.at[1];
      if !v2 {
        i = v1;
      }
      break if v2;
    }
  }
  data.at[0] = i;
}
