// Translated from SPIR-V by spirv-weave.

struct data_block {
  member0: array<u32>,
}

@group(0) @binding(0) var<storage, read_write> data: data_block;

@compute @workgroup_size(4)
fn main() {
  var resume_at: u32 = 0u;
  let v18 = data.member0[0];
  var v20 = 0u;
  loop {
    let v23 = v20 < 4u;
    resume_at = 0u;
    if !v23 {
      break;
    }
    if v20 >= v18 {
      resume_at = 3u;
    }
    workgroupBarrier();
    if resume_at <= 2u {
      data.member0[0] = v20;
    }
    v20 = v20 + 1u;
  }
}
