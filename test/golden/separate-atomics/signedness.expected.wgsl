// Translated from SPIR-V by spirv-weave.

var<workgroup> lowest: atomic<i32>;

@compute @workgroup_size(1)
fn main() {
  atomicStore(&lowest, 9i);
  _ = atomicMin(&lowest, 4i);
}
