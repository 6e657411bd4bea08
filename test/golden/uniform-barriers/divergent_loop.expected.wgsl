// Translated from SPIR-V by spirv-weave.

struct data_block {
  member0: array<u32>,
}

@group(0) @binding(0) var<storage, read_write> data: data_block;

var<private> local_invocation_index: u32;

var<workgroup> vote_claim: atomic<u32>;
var<workgroup> vote_result: u32;

fn any_invocation(vote: bool) -> bool {
  var won = false;
  if vote {
    let v62 = atomicExchange(&vote_claim, 1u);
    let v63 = v62 == 0u;
    if v63 {
      vote_result = 1u;
    }
    won = v63;
  }
  let v68 = workgroupUniformLoad(&vote_result);
  if won {
    vote_result = 0u;
    atomicStore(&vote_claim, 0u);
  }
  return v68 != 0u;
}

fn clear_vote() {
  if local_invocation_index == 0u {
    vote_result = 0u;
    atomicStore(&vote_claim, 0u);
  }
  workgroupBarrier();
}

@compute @workgroup_size(4)
fn main(@builtin(local_invocation_index) local_invocation_index_1: u32) {
  local_invocation_index = local_invocation_index_1;
  var v54: u32;
  var v53: u32;
  var resume_at: u32 = 0u;
  clear_vote();
  let v17 = data.member0[0];
  v53 = 0u;
  loop {
    if resume_at <= 1u {
      let v19 = v53;
      v54 = v19;
      if v19 >= v17 {
        resume_at = 5u;
      }
    }
    workgroupBarrier();
    if resume_at <= 3u {
      let v55 = v54;
      data.member0[0] = v55;
      v53 = v55 + 1u;
    }
    let v27 = resume_at <= 4u;
    resume_at = select(resume_at, 0u, v27);
    let v36 = any_invocation(v27);
    if !v36 {
      break;
    }
  }
}
