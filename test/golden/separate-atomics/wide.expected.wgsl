// Translated from SPIR-V by spirv-weave.

struct Counter {
  total: atomic<u64>,
}

@group(0) @binding(0) var<storage, read_write> counter: Counter;

@compute @workgroup_size(1)
fn main() {
  let v15 = atomicAdd(&counter.total, 1lu);
  atomicStore(&counter.total, v15);
}
