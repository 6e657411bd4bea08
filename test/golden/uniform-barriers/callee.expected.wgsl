// Translated from SPIR-V by spirv-weave.

@group(0) @binding(0) var<storage, read_write> data: array<u32>;

fn function1(v1: u32, active_: bool) -> u32 {
  var result: u32 = 0u;
  var resume_at: u32 = 0u;
  if !active_ {
    result = 0u;
    resume_at = 3u;
  }
  workgroupBarrier();
  if resume_at <= 2u {
    return v1 + 1u;
  }
  return result;
}

@compute @workgroup_size(4)
fn main() {
  let v1 = function1(data[0], true);
  var resume_at: u32 = 0u;
  if v1 >= 4u {
    resume_at = 3u;
  }
  let v2 = function1(v1, (resume_at <= 1u));
  if resume_at <= 2u {
    data[0] = v2;
  }
}
