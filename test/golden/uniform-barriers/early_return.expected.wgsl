// Translated from SPIR-V by spirv-weave.

@group(0) @binding(0) var<storage, read_write> data: array<u32>;

@compute @workgroup_size(4)
fn main(@builtin(local_invocation_index) local_invocation_index: u32) {
  let data_item = data[local_invocation_index];
  var resume_at: u32 = 0u;
  var v1: u32;
  if local_invocation_index > 2u {
    resume_at = 3u;
  } else {
    v1 = data_item + 1u;
  }
  workgroupBarrier();
  if resume_at <= 2u {
    data[local_invocation_index] = v1;
  }
}
