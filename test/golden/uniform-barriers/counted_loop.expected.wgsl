// Translated from SPIR-V by spirv-weave.

@group(0) @binding(0) var<storage, read_write> data: array<u32>;

@compute @workgroup_size(4)
fn main(@builtin(local_invocation_index) lane: u32) {
  var resume_at: u32 = 0u;
  var v1: u32;
  var v2: u32;
  if lane > 2u {
    resume_at = 6u;
  } else {
    v1 = arrayLength(&data);
    v2 = 0u;
  }
  let data_len = arrayLength(&data);
  var trip = 0u;
  loop {
    if resume_at <= 1u {
      if v2 >= v1 {
        resume_at = 5u;
      }
    }
    workgroupBarrier();
    if resume_at <= 3u {
      data[0] = v2;
      v2 = v2 + 1u;
    }
    resume_at = select(resume_at, 0u, resume_at <= 4u);
    let trip_value = trip;
    trip = trip_value + 1u;
    if trip_value >= data_len {
      break;
    }
  }
}
