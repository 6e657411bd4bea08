// Translated from SPIR-V by spirv-weave.

struct data_block {
  member0: array<u32>,
}

@group(0) @binding(0) var<storage, read_write> data: data_block;

var<private> lane: u32;

var<workgroup> vote_claim: atomic<u32>;
var<workgroup> vote_result: u32;

fn any_invocation(vote: bool) -> bool {
  var won = false;
  if vote {
    let v91 = atomicExchange(&vote_claim, 1u);
    let v92 = v91 == 0u;
    if v92 {
      vote_result = 1u;
    }
    won = v92;
  }
  let v97 = workgroupUniformLoad(&vote_result);
  if won {
    vote_result = 0u;
    atomicStore(&vote_claim, 0u);
  }
  return v97 != 0u;
}

fn clear_vote() {
  if lane == 0u {
    vote_result = 0u;
    atomicStore(&vote_claim, 0u);
  }
  workgroupBarrier();
}

@compute @workgroup_size(4)
fn main(@builtin(local_invocation_index) local_invocation_index: u32) {
  lane = local_invocation_index;
  var v83: u32;
  var trips_since_vote: u32 = 0u;
  var resume_at: u32 = 0u;
  var trip: u32;
  var v32: u32;
  clear_vote();
  if data.member0[0] == 2u {
    resume_at = 6u;
  } else {
    v83 = arrayLength(&data.member0);
    v32 = 0u;
  }
  let v37 = arrayLength(&data.member0);
  trip = 0u;
  loop {
    if resume_at <= 1u {
      if v32 >= v83 {
        resume_at = 5u;
      }
    }
    workgroupBarrier();
    if resume_at <= 3u {
      data.member0[0] = v32;
      v32 = v32 + 1u;
    }
    let v40 = resume_at <= 4u;
    resume_at = select(resume_at, 0u, v40);
    let v45 = trip;
    trip = v45 + 1u;
    if v45 >= v37 {
      break;
    }
    let v51 = trips_since_vote + 1u;
    trips_since_vote = v51;
    if v51 >= 16u {
      let v57 = any_invocation(v40);
      if !v57 {
        break;
      }
      workgroupBarrier();
      trips_since_vote = 0u;
    }
  }
}
