// Translated from SPIR-V by spirv-weave.

@group(0) @binding(0) var<storage, read_write> data: array<u32>;

var<private> local_invocation_index: u32;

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
  if local_invocation_index == 0u {
    vote_result = 0u;
    atomicStore(&vote_claim, 0u);
  }
  workgroupBarrier();
}

@compute @workgroup_size(4)
fn main(@builtin(local_invocation_index) local_invocation_index_1: u32) {
  local_invocation_index = local_invocation_index_1;
  clear_vote();
  let data_item = data[0];
  var v1 = 0u;
  var resume_at: u32 = 0u;
  loop {
    if resume_at <= 1u {
      if v1 >= data_item {
        resume_at = 5u;
      }
    }
    workgroupBarrier();
    if resume_at <= 3u {
      data[0] = v1;
      v1 = v1 + 1u;
    }
    let v2 = resume_at <= 4u;
    resume_at = select(resume_at, 0u, v2);
    let v3 = any_invocation(v2);
    if !v3 {
      break;
    }
  }
}
