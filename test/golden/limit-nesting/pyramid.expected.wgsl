// Translated from SPIR-V by spirv-weave.

struct data_block {
  member0: array<u32>,
}

@group(0) @binding(0) var<storage, read_write> data: data_block;

@compute @workgroup_size(1)
fn main() {
  var v83: u32;
  let v25 = data.member0[1] < 1u;
  v83 = 1u;
  switch 0u {
    default: {
      if !v25 {
        break;
      }
      if data.member0[2] >= 2u {
        v83 = 2u;
        break;
      }
      if data.member0[3] >= 3u {
        v83 = 3u;
        break;
      }
      if data.member0[4] >= 4u {
        v83 = 4u;
        break;
      }
      if data.member0[5] >= 5u {
        v83 = 5u;
        break;
      }
      if data.member0[6] >= 6u {
        v83 = 6u;
        break;
      }
      if data.member0[7] < 7u {
        if data.member0[8] < 8u {
          v83 = 9u;
        } else {
          v83 = 8u;
        }
      } else {
        v83 = 7u;
      }
    }
  }
  data.member0[0] = v83;
}
