// Translated from SPIR-V by spirv-weave.

struct data_block {
  member0: array<u32>,
}

@group(0) @binding(0) var<storage, read_write> data: data_block;

@compute @workgroup_size(1)
fn main() {
  var v37: u32;
  var v36: u32;
  var resume_at: u32 = 0u;
  let v16 = data.member0[0];
  v36 = 1u;
  v37 = 2u;
  switch v16 {
    case 0u: {
      v36 = 7u;
    }
    case 1u: {
    }
    case 2u: {
      resume_at = 2u;
    }
    default: {
      resume_at = 3u;
    }
  }
  if resume_at <= 1u {
    v37 = v36 + v16;
  }
  if resume_at <= 2u {
    data.member0[0] = v37;
  }
}
