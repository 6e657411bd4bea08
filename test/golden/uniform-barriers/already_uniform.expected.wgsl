// Translated from SPIR-V by spirv-weave.

struct data_block {
  member0: array<u32>,
}

@group(0) @binding(0) var<storage, read_write> data: data_block;

@compute @workgroup_size(4)
fn main(@builtin(local_invocation_index) global2: u32) {
  for (var v23 = 0u; v23 < 4u; v23++) {
    if global2 == 0u {
      data.member0[global2] = v23;
    }
    workgroupBarrier();
  }
}
