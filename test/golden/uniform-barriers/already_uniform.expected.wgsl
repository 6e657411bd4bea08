// Translated from SPIR-V by spirv-weave.

@group(0) @binding(0) var<storage, read_write> data: array<u32>;

@compute @workgroup_size(4)
fn main(@builtin(local_invocation_index) local_invocation_index: u32) {
  for (var i = 0u; i < 4u; i++) {
    if local_invocation_index == 0u {
      data[local_invocation_index] = i;
    }
    workgroupBarrier();
  }
}
