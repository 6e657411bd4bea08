// Translated from SPIR-V by spirv-weave.

struct data_block {
  member0: vec2<u32>,
  member1: vec2<u32>,
}

@group(0) @binding(0) var<storage, read_write> data: data_block;

fn u64_div_rem_10(a: vec2<u32>) -> vec4<u32> {
  let v53 = ((a.y % 10u) << 16u) | (a.x >> 16u);
  let v61 = ((v53 % 10u) << 16u) | (a.x & 65535u);
  return vec4<u32>(((v53 / 10u) << 16u) | (v61 / 10u), a.y / 10u, v61 % 10u, 0u);
}

fn u64_div_rem_1000003(a: vec2<u32>) -> vec4<u32> {
  let v118 = a.x << 12u;
  let v124 = a.y / 1000003u;
  let v130 = ((a.y - (v124 * 1000003u)) << 12u) | (a.x >> 20u);
  let v133 = u64_mul_add(vec2<u32>(208618820u, 0u), vec2<u32>(v130, 0u), vec2<u32>(v118, v130));
  let v135 = v133.y + 1u;
  let v138 = v118 - (v135 * 4096012288u);
  let v140 = v138 > v133.x;
  let v142 = select(v138, v138 + 4096012288u, v140);
  let v143 = v142 >= 4096012288u;
  let v145 = select(v135, v133.y, v140);
  return vec4<u32>(select(v145, v145 + 1u, v143), v124, select(v142, v142 - 4096012288u, v143) >> 12u, 0u);
}

fn u64_mul_add(a: vec2<u32>, b: vec2<u32>, c: vec2<u32>) -> vec2<u32> {
  let v85 = a.x >> 16u;
  let v86 = b.x >> 16u;
  let v89 = a.x * b.y;
  let v96 = b.x & 65535u;
  let v100 = a.x & 65535u;
  let v105 = ((v85 * v96) + (c.x >> 16u)) + (((v100 * v96) + (c.x & 65535u)) >> 16u);
  return vec2<u32>((a.x * b.x) + c.x, (((v85 * v86) + ((v89 + c.y) + (a.y * b.x))) + (v105 >> 16u)) + (((v100 * v86) + (v105 & 65535u)) >> 16u));
}

@compute @workgroup_size(1)
fn main() {
  let v28 = data.member0;
  let v69 = u64_div_rem_10(data.member1);
  let v152 = u64_div_rem_1000003(vec2<u32>(v69.x, v69.y));
  data.member0 = vec2<u32>((v28 & vec2<u32>(15u, 0u)).x, 0u);
  data.member1 = vec2<u32>(v152.z, 0u);
}
