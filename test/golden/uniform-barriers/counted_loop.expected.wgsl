// Translated from SPIR-V by spirv-weave.

struct data_block {
  member0: array<u32>,
}

@group(0) @binding(0) var<storage, read_write> data: data_block;

@compute @workgroup_size(4)
fn main(@builtin(local_invocation_index) lane: u32) {
  var v69: u32;
  var v67: u32;
  var v66: u32;
  var resume_at: u32 = 0u;
  var trip: u32;
  if lane > 2u {
    resume_at = 6u;
  } else {
    v67 = arrayLength(&data.member0);
    v66 = 0u;
  }
  let v32 = arrayLength(&data.member0);
  trip = 0u;
  loop {
    if resume_at <= 1u {
      let v25 = v66;
      v69 = v25;
      if v25 >= v67 {
        resume_at = 5u;
      }
    }
    workgroupBarrier();
    if resume_at <= 3u {
      let v70 = v69;
      data.member0[0] = v70;
      v66 = v70 + 1u;
    }
    resume_at = select(resume_at, 0u, resume_at <= 4u);
    let v41 = trip;
    trip = v41 + 1u;
    if v41 >= v32 {
      break;
    }
  }
}
