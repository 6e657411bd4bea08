// Translated from SPIR-V by spirv-weave.

struct data_block {
  member0: array<u32>,
}

@group(0) @binding(0) var<storage, read_write> data: data_block;

@compute @workgroup_size(4)
fn main(@builtin(local_invocation_index) lane: u32) {
  var v70: u32;
  var resume_at: u32 = 0u;
  var trip: u32;
  var v32: u32;
  if lane > 2u {
    resume_at = 6u;
  } else {
    v70 = arrayLength(&data.member0);
    v32 = 0u;
  }
  let v37 = arrayLength(&data.member0);
  trip = 0u;
  loop {
    if resume_at <= 1u {
      if v32 >= v70 {
        resume_at = 5u;
      }
    }
    workgroupBarrier();
    if resume_at <= 3u {
      data.member0[0] = v32;
      v32 = v32 + 1u;
    }
    resume_at = select(resume_at, 0u, resume_at <= 4u);
    let v45 = trip;
    trip = v45 + 1u;
    if v45 >= v37 {
      break;
    }
  }
}
