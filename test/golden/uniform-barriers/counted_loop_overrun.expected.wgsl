// Translated from SPIR-V by spirv-weave.

@group(0) @binding(0) var<storage, read_write> data: array<u32>;

var<private> lane: u32;

var<workgroup> vote_claim: atomic<u32>;
var<workgroup> vote_result: u32;

fn any_invocation(vote: bool) -> bool {
  var won = false;
  if vote {
    let vote_claim_old = atomicExchange(&vote_claim, 1u);
    let v1 = vote_claim_old == 0u;
    if v1 {
      vote_result = 1u;
    }
    won = v1;
  }
  let vote_result_value = workgroupUniformLoad(&vote_result);
  if won {
    vote_result = 0u;
    atomicStore(&vote_claim, 0u);
  }
  return vote_result_value != 0u;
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
  clear_vote();
  var resume_at: u32 = 0u;
  var v1: u32;
  var v2: u32;
  if data[0] == 2u {
    resume_at = 6u;
  } else {
    v1 = arrayLength(&data);
    v2 = 0u;
  }
  let data_len = arrayLength(&data);
  var trip = 0u;
  var trips_since_vote: u32 = 0u;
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
    let v3 = resume_at <= 4u;
    resume_at = select(resume_at, 0u, v3);
    let trip_value = trip;
    trip = trip_value + 1u;
    if trip_value >= data_len {
      break;
    }
    let v4 = trips_since_vote + 1u;
    trips_since_vote = v4;
    if v4 >= 16u {
      let v5 = any_invocation(v3);
      if !v5 {
        break;
      }
      workgroupBarrier();
      trips_since_vote = 0u;
    }
  }
}
