// Translated from SPIR-V by spirv-weave.

struct data_block {
  member0: array<u32>,
}

@group(0) @binding(0) var<storage, read_write> data: data_block;

fn function17(v18: u32, active_: bool) -> u32 {
  var resume_at: u32 = 0u;
  var result: u32 = 0u;
  if !active_ {
    result = 0u;
    resume_at = 3u;
  }
  workgroupBarrier();
  if resume_at <= 2u {
    return v18 + 1u;
  }
  return result;
}

@compute @workgroup_size(4)
fn main() {
  var resume_at: u32 = 0u;
  let v24 = function17(data.member0[0], true);
  if v24 >= 4u {
    resume_at = 3u;
  }
  let v31 = function17(v24, (resume_at <= 1u));
  if resume_at <= 2u {
    data.member0[0] = v31;
  }
}
