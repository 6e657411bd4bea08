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
    let v90 = atomicExchange(&vote_claim, 1u);
    let v91 = v90 == 0u;
    if v91 {
      vote_result = 1u;
    }
    won = v91;
  }
  let v96 = workgroupUniformLoad(&vote_result);
  if won {
    vote_result = 0u;
    atomicStore(&vote_claim, 0u);
  }
  return v96 != 0u;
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
  var v82: u32;
  var v80: u32;
  var v79: u32;
  var trips_since_vote: u32 = 0u;
  var resume_at: u32 = 0u;
  var trip: u32;
  clear_vote();
  if data.member0[0] == 2u {
    resume_at = 6u;
  } else {
    v80 = arrayLength(&data.member0);
    v79 = 0u;
  }
  let v32 = arrayLength(&data.member0);
  trip = 0u;
  loop {
    if resume_at <= 1u {
      let v25 = v79;
      v82 = v25;
      if v25 >= v80 {
        resume_at = 5u;
      }
    }
    workgroupBarrier();
    if resume_at <= 3u {
      let v83 = v82;
      data.member0[0] = v83;
      v79 = v83 + 1u;
    }
    let v36 = resume_at <= 4u;
    resume_at = select(resume_at, 0u, v36);
    let v41 = trip;
    trip = v41 + 1u;
    if v41 >= v32 {
      break;
    }
    let v47 = trips_since_vote + 1u;
    trips_since_vote = v47;
    if v47 >= 16u {
      let v53 = any_invocation(v36);
      if !v53 {
        break;
      }
      workgroupBarrier();
      trips_since_vote = 0u;
    }
  }
}
