// Translated from SPIR-V by spirv-weave.

struct data_block {
  member0: vec2<u32>,
  member1: vec2<u32>,
}

@group(0) @binding(0) var<storage, read_write> data: data_block;

fn u64_mul_add(a: vec2<u32>, b: vec2<u32>, c: vec2<u32>) -> vec2<u32> {
  let v55 = a.x >> 16u;
  let v56 = b.x >> 16u;
  let v59 = a.x * b.y;
  let v66 = b.x & 65535u;
  let v70 = a.x & 65535u;
  let v75 = ((v55 * v66) + (c.x >> 16u)) + (((v70 * v66) + (c.x & 65535u)) >> 16u);
  return vec2<u32>((a.x * b.x) + c.x, (((v55 * v56) + ((v59 + c.y) + (a.y * b.x))) + (v75 >> 16u)) + (((v70 * v56) + (v75 & 65535u)) >> 16u));
}

@compute @workgroup_size(1)
fn main() {
  let v30 = data.member0;
  let v33 = data.member1;
  let v42 = v33.x & 65535u;
  let v24 = u64_mul_add(v30, v33, vec2<u32>(((v30.y >> 16u) * v42) % v42, 0u));
  data.member0 = v24;
}
