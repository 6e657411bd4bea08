// Translated from SPIR-V by spirv-weave.

struct data_block {
  member0: vec2<u32>,
  member1: vec2<u32>,
}

@group(0) @binding(0) var<storage, read_write> data: data_block;

fn u64_mul_add(a: vec2<u32>, b: vec2<u32>, c: vec2<u32>) -> vec2<u32> {
  let v1 = a.x >> 16u;
  let v2 = b.x >> 16u;
  let v3 = a.x * b.y;
  let v4 = b.x & 65535u;
  let v5 = a.x & 65535u;
  let v6 = ((v1 * v4) + (c.x >> 16u)) + (((v5 * v4) + (c.x & 65535u)) >> 16u);
  return vec2<u32>((a.x * b.x) + c.x, (((v1 * v2) + ((v3 + c.y) + (a.y * b.x))) + (v6 >> 16u)) + (((v5 * v2) + (v6 & 65535u)) >> 16u));
}

@compute @workgroup_size(1)
fn main() {
  let data_0 = data.member0;
  let data_1 = data.member1;
  let v1 = data_1.x & 65535u;
  let v2 = u64_mul_add(data_0, data_1, vec2<u32>(((data_0.y >> 16u) * v1) % v1, 0u));
  data.member0 = v2;
}
