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
    let v63 = atomicExchange(&vote_claim, 1u);
    let v64 = v63 == 0u;
    if v64 {
      vote_result = 1u;
    }
    won = v64;
  }
  let v69 = workgroupUniformLoad(&vote_result);
  if won {
    vote_result = 0u;
    atomicStore(&vote_claim, 0u);
  }
  return v69 != 0u;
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
  var resume_at: u32 = 0u;
  var v26: u32;
  clear_vote();
  let v17 = data.member0[0];
  v26 = 0u;
  loop {
    if resume_at <= 1u {
      if v26 >= v17 {
        resume_at = 5u;
      }
    }
    workgroupBarrier();
    if resume_at <= 3u {
      data.member0[0] = v26;
      v26 = v26 + 1u;
    }
    let v32 = resume_at <= 4u;
    resume_at = select(resume_at, 0u, v32);
    let v40 = any_invocation(v32);
    if !v40 {
      break;
    }
  }
}
