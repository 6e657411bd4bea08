// Translated from SPIR-V by spirv-weave.

@group(0) @binding(0) var<storage, read_write> data: array<u32>;

@compute @workgroup_size(1)
fn main() {
  let data_item = data[0];
  var v1 = 1u;
  var v2 = 2u;
  var resume_at: u32 = 0u;
  switch data_item {
    case 0u: {
      v1 = 7u;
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
    v2 = v1 + data_item;
  }
  if resume_at <= 2u {
    data[0] = v2;
  }
}
