// Translated from SPIR-V by spirv-weave.

struct data_block {
  member0: array<u32>,
}

@group(0) @binding(0) var<storage, read_write> data: data_block;

var<workgroup> vote_claim: atomic<u32>;
var<workgroup> vote_result: u32;

fn any_invocation(vote: bool) -> bool {
  var won: bool;
  if vote {
    let v41 = atomicExchange(&vote_claim, 1u);
    let v42 = v41 == 0u;
    if v42 {
      vote_result = 1u;
    }
    won = v42;
  } else {
    won = false;
  }
  let v47 = workgroupUniformLoad(&vote_result);
  if won {
    vote_result = 0u;
    atomicStore(&vote_claim, 0u);
  }
  return v47 != 0u;
}

@compute @workgroup_size(4)
fn main() {
  var v69: u32;
  var v68: u32;
  var resume_at: u32 = 0u;
  let v17 = data.member0[0];
  v68 = 0u;
  loop {
    if resume_at <= 1u {
      let v19 = v68;
      v69 = v19;
      if v19 >= v17 {
        resume_at = 5u;
      }
    }
    workgroupBarrier();
    if resume_at <= 3u {
      let v70 = v69;
      data.member0[0] = v70;
      v68 = v70 + 1u;
    }
    let v26 = resume_at <= 4u;
    resume_at = select(resume_at, 0u, v26);
    let v51 = any_invocation(v26);
    if !v51 {
      break;
    }
  }
}
