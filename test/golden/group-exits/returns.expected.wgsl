// Translated from SPIR-V by spirv-weave.

struct data_block {
  member0: array<u32>,
}

@group(0) @binding(0) var<storage, read_write> data: data_block;

@compute @workgroup_size(1)
fn main() {
  let v17 = data.member0[0] < 4u;
  switch 0u {
    default: {
      switch 0u {
        default: {
          if v17 {
            return;
          }
          if v17 {
            return;
          }
          if v17 {
            return;
          }
          if v17 {
            return;
          }
          if v17 {
            return;
          }
          if v17 {
            return;
          }
          if v17 {
            return;
          }
          if v17 {
            return;
          }
          if v17 {
            return;
          }
          if v17 {
            return;
          }
          if v17 {
            return;
          }
          if v17 {
            return;
          }
          if v17 {
            return;
          }
          if v17 {
            return;
          }
          if v17 {
            return;
          }
          if v17 {
            return;
          }
        }
      }
      switch 0u {
        default: {
          if v17 {
            return;
          }
          if v17 {
            return;
          }
          if v17 {
            return;
          }
          if v17 {
            return;
          }
          if v17 {
            return;
          }
          if v17 {
            return;
          }
          if v17 {
            return;
          }
          if v17 {
            return;
          }
          if v17 {
            return;
          }
          if v17 {
            return;
          }
          if v17 {
            return;
          }
          if v17 {
            return;
          }
          if v17 {
            return;
          }
          if v17 {
            return;
          }
          if v17 {
            return;
          }
          if v17 {
            return;
          }
        }
      }
      switch 0u {
        default: {
          if v17 {
            return;
          }
          if v17 {
            return;
          }
          if v17 {
            return;
          }
          if v17 {
            return;
          }
          if v17 {
            return;
          }
          if v17 {
            return;
          }
          if v17 {
            return;
          }
          if v17 {
            return;
          }
          if v17 {
            return;
          }
          if v17 {
            return;
          }
          if v17 {
            return;
          }
          if v17 {
            return;
          }
          if v17 {
            return;
          }
          if v17 {
            return;
          }
          if v17 {
            return;
          }
          if v17 {
            return;
          }
        }
      }
      if v17 {
        return;
      }
      if v17 {
        return;
      }
      if v17 {
        return;
      }
      if v17 {
        return;
      }
      if v17 {
        return;
      }
      if v17 {
        return;
      }
      if v17 {
        return;
      }
      if v17 {
        return;
      }
      if v17 {
        return;
      }
      if v17 {
        return;
      }
      if v17 {
        return;
      }
      if v17 {
        return;
      }
      if v17 {
        return;
      }
    }
  }
  if v17 {
    return;
  }
  data.member0[0] = 1u;
}
