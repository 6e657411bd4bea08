// Translated from SPIR-V by spirv-weave.

@group(0) @binding(0) var<storage, read_write> data: array<u32>;

@compute @workgroup_size(1)
fn main() {
  let v1 = data[1] < 1u;
  switch 0u {
    default: {
      if v1 {
        data[0] = 1u;
        return;
      }
      if data[2] < 2u {
        data[0] = 2u;
        return;
      }
      if data[3] < 3u {
        data[0] = 3u;
        return;
      }
    }
  }
  let v2 = data[4] < 4u;
  switch 0u {
    default: {
      if v2 {
        data[0] = 4u;
        return;
      }
      if data[5] < 5u {
        data[0] = 5u;
        return;
      }
      if data[6] < 6u {
        data[0] = 6u;
        return;
      }
    }
  }
  if data[7] < 7u {
    data[0] = 7u;
    return;
  }
  data[0] = 8u;
}
