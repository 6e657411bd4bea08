// Translated from SPIR-V by spirv-weave.

struct data_block {
  member0: vec2<u32>,
  member1: vec2<u32>,
}

@group(0) @binding(0) var<storage, read_write> data: data_block;

fn u64_div_rem_10(a: vec2<u32>) -> vec4<u32> {
  let v1 = ((a.y % 10u) << 16u) | (a.x >> 16u);
  let v2 = ((v1 % 10u) << 16u) | (a.x & 65535u);
  return vec4<u32>(((v1 / 10u) << 16u) | (v2 / 10u), a.y / 10u, v2 % 10u, 0u);
}

fn u64_div_rem_1000003(a: vec2<u32>) -> vec4<u32> {
  let v1 = a.x << 12u;
  let v2 = a.y / 1000003u;
  let v3 = ((a.y - (v2 * 1000003u)) << 12u) | (a.x >> 20u);
  let v4 = u64_mul_add(vec2<u32>(208618820u, 0u), vec2<u32>(v3, 0u), vec2<u32>(v1, v3));
  let v5 = v4.y + 1u;
  let v6 = v1 - (v5 * 4096012288u);
  let v7 = v6 > v4.x;
  let v8 = select(v6, v6 + 4096012288u, v7);
  let v9 = v8 >= 4096012288u;
  let v10 = select(v5, v4.y, v7);
  return vec4<u32>(select(v10, v10 + 1u, v9), v2, select(v8, v8 - 4096012288u, v9) >> 12u, 0u);
}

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
  let v1 = u64_div_rem_10(data.member1);
  let v2 = u64_div_rem_1000003(vec2<u32>(v1.x, v1.y));
  data.member0 = vec2<u32>((data_0 & vec2<u32>(15u, 0u)).x, 0u);
  data.member1 = vec2<u32>(v2.z, 0u);
}
