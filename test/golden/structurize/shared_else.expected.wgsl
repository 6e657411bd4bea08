// Translated from SPIR-V by spirv-weave.

struct data_block {
  member0: array<u32>,
}

@group(0) @binding(0) var<storage, read_write> data: data_block;

@compute @workgroup_size(1)
fn main() {
  var resume_at: u32 = 0u;
  let v17 = data.member0[0];
  if v17 < 7u {
    if v17 > 2u {
      data.member0[0] = 1u;
      resume_at = 2u;
    }
  }
  if resume_at <= 1u {
    data.member0[0] = 2u;
  }
}
