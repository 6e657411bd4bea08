// Translated from SPIR-V by spirv-weave.

struct data_block {
  member0: array<u32>,
}

@group(0) @binding(0) var<storage, read_write> data: data_block;

@compute @workgroup_size(4)
fn main(@builtin(local_invocation_index) global2: u32) {
  let v19 = global2;
  var v23 = 0u;
  loop {
    if v23 >= 4u {
      break;
    }
    if v19 == 0u {
      data.member0[v19] = v23;
    }
    workgroupBarrier();
    continuing {
      v23 = v23 + 1u;
    }
  }
}
