// Translated from SPIR-V by spirv-weave.

struct data_block {
  member0: array<u32>,
}

@group(0) @binding(0) var<storage, read_write> data: data_block;

var<workgroup> vote_claim: atomic<u32>;
var<workgroup> vote_result: u32;
var<workgroup> vote_claim_1: atomic<u32>;
var<workgroup> vote_result_1: u32;

fn any_invocation(vote: bool, active_: bool) -> bool {
  var v137: u32;
  var won: bool;
  var resume_at: u32 = 0u;
  var result: bool = false;
  if active_ {
    var won_1: bool;
    if vote {
      let v41 = atomicExchange(&vote_claim, 1u);
      let v42 = v41 == 0u;
      if v42 {
        vote_result = 1u;
      }
      won_1 = v42;
    } else {
      won_1 = false;
    }
    won = won_1;
  } else {
    result = false;
    resume_at = 5u;
  }
  workgroupBarrier();
  if resume_at <= 2u {
    v137 = vote_result;
  }
  workgroupBarrier();
  if resume_at <= 4u {
    if won {
      vote_result = 0u;
      atomicStore(&vote_claim, 0u);
    }
    return v137 != 0u;
  }
  return result;
}

fn any_invocation_1(vote: bool) -> bool {
  var won: bool;
  if vote {
    let v86 = atomicExchange(&vote_claim_1, 1u);
    let v87 = v86 == 0u;
    if v87 {
      vote_result_1 = 1u;
    }
    won = v87;
  } else {
    won = false;
  }
  let v91 = workgroupUniformLoad(&vote_result_1);
  if won {
    vote_result_1 = 0u;
    atomicStore(&vote_claim_1, 0u);
  }
  return v91 != 0u;
}

@compute @workgroup_size(4)
fn main() {
  var v116: bool;
  var resume_at: u32 = 0u;
  var v69: u32;
  var v68: u32;
  var resume_at_1: u32 = 0u;
  let v17 = data.member0[0];
  v68 = 0u;
  loop {
    if resume_at <= 1u {
      if resume_at_1 <= 1u {
        let v19 = v68;
        v69 = v19;
        if v19 >= v17 {
          resume_at_1 = 5u;
        }
      }
    }
    workgroupBarrier();
    if resume_at <= 3u {
      if resume_at_1 <= 3u {
        let v70 = v69;
        data.member0[0] = v70;
        v68 = v70 + 1u;
      }
      let v26 = resume_at_1 <= 4u;
      v116 = v26;
      resume_at_1 = select(resume_at_1, 0u, v26);
    }
    let v74 = any_invocation(v116, (resume_at <= 4u));
    if resume_at <= 5u {
      if !v74 {
        resume_at = 7u;
      }
    }
    let v75 = resume_at <= 6u;
    resume_at = select(resume_at, 0u, v75);
    let v95 = any_invocation_1(v75);
    if !v95 {
      break;
    }
  }
}
