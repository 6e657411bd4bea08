// Translated from SPIR-V by spirv-weave.

struct data_block {
  member0: array<u32>,
}

@group(0) @binding(0) var<storage, read_write> data: data_block;

@compute @workgroup_size(1)
fn main() {
  let v24 = data.member0[1] < 1u;
  switch 0u {
    default: {
      if v24 {
        data.member0[0] = 1u;
        return;
      }
      if data.member0[2] < 2u {
        data.member0[0] = 2u;
        return;
      }
      if data.member0[3] < 3u {
        data.member0[0] = 3u;
        return;
      }
    }
  }
  let v39 = data.member0[4] < 4u;
  switch 0u {
    default: {
      if v39 {
        data.member0[0] = 4u;
        return;
      }
      if data.member0[5] < 5u {
        data.member0[0] = 5u;
        return;
      }
      if data.member0[6] < 6u {
        data.member0[0] = 6u;
        return;
      }
    }
  }
  if data.member0[7] < 7u {
    data.member0[0] = 7u;
    return;
  }
  data.member0[0] = 8u;
}
