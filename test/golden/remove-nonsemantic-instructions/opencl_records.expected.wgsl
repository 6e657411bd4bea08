// Translated from SPIR-V by spirv-weave.

@compute @workgroup_size(1)
fn main() {
  workgroupBarrier();
}
