// Translated from SPIR-V by spirv-weave.

struct data_block {
  member0: array<u32>,
}

@group(0) @binding(0) var<storage, read_write> data: data_block;

@compute @workgroup_size(1)
fn main() {
  var v191: u32;
  let v18 = data.member0[0] < 4u;
  v191 = 1u;
  switch 0u {
    default: {
      if !v18 {
        break;
      }
      if !v18 {
        v191 = 1u;
        break;
      }
      if !v18 {
        v191 = 1u;
        break;
      }
      if !v18 {
        v191 = 1u;
        break;
      }
      if !v18 {
        v191 = 1u;
        break;
      }
      if !v18 {
        v191 = 1u;
        break;
      }
      if !v18 {
        v191 = 1u;
        break;
      }
      if !v18 {
        v191 = 1u;
        break;
      }
      if !v18 {
        v191 = 1u;
        break;
      }
      if !v18 {
        v191 = 1u;
        break;
      }
      if !v18 {
        v191 = 1u;
        break;
      }
      if !v18 {
        v191 = 1u;
        break;
      }
      if !v18 {
        v191 = 1u;
        break;
      }
      if !v18 {
        v191 = 1u;
        break;
      }
      if !v18 {
        v191 = 1u;
        break;
      }
      if !v18 {
        v191 = 1u;
        break;
      }
      if !v18 {
        v191 = 1u;
        break;
      }
      if !v18 {
        v191 = 1u;
        break;
      }
      if !v18 {
        v191 = 1u;
        break;
      }
      if !v18 {
        v191 = 1u;
        break;
      }
      if !v18 {
        v191 = 1u;
        break;
      }
      if !v18 {
        v191 = 1u;
        break;
      }
      if !v18 {
        v191 = 1u;
        break;
      }
      if !v18 {
        v191 = 1u;
        break;
      }
      if !v18 {
        v191 = 1u;
        break;
      }
      if !v18 {
        v191 = 1u;
        break;
      }
      if !v18 {
        v191 = 1u;
        break;
      }
      if !v18 {
        v191 = 1u;
        break;
      }
      if !v18 {
        v191 = 1u;
        break;
      }
      if !v18 {
        v191 = 1u;
        break;
      }
      if !v18 {
        v191 = 1u;
        break;
      }
      if !v18 {
        v191 = 1u;
        break;
      }
      if !v18 {
        v191 = 1u;
        break;
      }
      if !v18 {
        v191 = 1u;
        break;
      }
      if !v18 {
        v191 = 1u;
        break;
      }
      if !v18 {
        v191 = 1u;
        break;
      }
      if !v18 {
        v191 = 1u;
        break;
      }
      if !v18 {
        v191 = 1u;
        break;
      }
      if !v18 {
        v191 = 1u;
        break;
      }
      if !v18 {
        v191 = 1u;
        break;
      }
      if v18 {
        if v18 {
          v191 = 7u;
        } else {
          v191 = 1u;
        }
      } else {
        v191 = 1u;
      }
    }
  }
  data.member0[0] = v191;
}
