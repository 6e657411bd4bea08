// Translated from SPIR-V by spirv-weave.

struct Bin {
  hits: u32,
  weight: f32,
}

struct Bin_1 {
  hits: atomic<u32>,
  weight: f32,
}

@group(0) @binding(0) var<storage, read> given: Bin;
@group(0) @binding(1) var<storage, read_write> bin: Bin_1;

@compute @workgroup_size(1)
fn main() {
  _ = atomicAdd(&bin.hits, given.hits);
  let hits = atomicLoad(&bin.hits);
  var v1 = Bin(hits, bin.weight);
  v1.weight = 1.0f;
  atomicStore(&bin.hits, v1.hits);
  bin.weight = v1.weight;
}
