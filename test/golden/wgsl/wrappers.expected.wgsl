// Translated from SPIR-V by spirv-weave.

struct direction_block {
  member0: vec3<f32>,
}

struct whole_block {
  member0: u32,
}

struct named_block {
  total: u32,
}

@group(0) @binding(0) var<storage, read_write> items: array<u32>;
@group(0) @binding(1) var<storage, read_write> counter: atomic<u32>;
@group(0) @binding(2) var<uniform> scale: f32;
@group(0) @binding(3) var<uniform> direction: direction_block;
@group(0) @binding(4) var<storage, read> whole: whole_block;
@group(0) @binding(5) var<storage, read_write> named: named_block;

@compute @workgroup_size(1)
fn v1() {
  let counter_old = atomicAdd(&counter, arrayLength(&items));
  let v2 = bitcast<u32>(scale * direction.member0.y);
  items[counter_old] = v2;
  named.total = whole.member0 + v2;
}
