// Translated from SPIR-V by spirv-weave.

struct data_block {
  member0: array<u32>,
}

@group(0) @binding(0) var<storage, read_write> data: data_block;

@compute @workgroup_size(4)
fn main(@builtin(local_invocation_index) global2: u32) {
  var v33: u32;
  var resume_at: u32 = 0u;
  let v20 = data.member0[global2];
  if global2 > 2u {
    resume_at = 3u;
  } else {
    v33 = v20 + 1u;
  }
  workgroupBarrier();
  if resume_at <= 2u {
    data.member0[global2] = v33;
  }
}
