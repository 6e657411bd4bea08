// Translated from SPIR-V by spirv-weave.

struct Counter {
  total: atomic<u64>,
}

@group(0) @binding(0) var<storage, read_write> counter: Counter;

@compute @workgroup_size(1)
fn main() {
  let total_old = atomicAdd(&counter.total, 1lu);
  atomicStore(&counter.total, total_old);
}
