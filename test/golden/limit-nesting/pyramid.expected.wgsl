// Translated from SPIR-V by spirv-weave.

@group(0) @binding(0) var<storage, read_write> data: array<u32>;

@compute @workgroup_size(1)
fn main() {
  let v1 = data[1] < 1u;
  var v2 = 1u;
  switch 0u {
    default: {
      if !v1 {
        break;
      }
      if data[2] >= 2u {
        v2 = 2u;
        break;
      }
      if data[3] >= 3u {
        v2 = 3u;
        break;
      }
      if data[4] >= 4u {
        v2 = 4u;
        break;
      }
      if data[5] >= 5u {
        v2 = 5u;
        break;
      }
      if data[6] >= 6u {
        v2 = 6u;
        break;
      }
      if data[7] < 7u {
        if data[8] < 8u {
          v2 = 9u;
        } else {
          v2 = 8u;
        }
      } else {
        v2 = 7u;
      }
    }
  }
  data[0] = v2;
}
