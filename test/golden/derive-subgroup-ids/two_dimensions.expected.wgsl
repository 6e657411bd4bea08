// Translated from SPIR-V by spirv-weave.

@group(0) @binding(0) var<storage, read_write> global1: array<u32>;

var<private> lane_1: u32;
var<private> subgroup_1: u32;
var<workgroup> subgroups_counted: atomic<u32>;

fn find_subgroup_invocation_id() -> u32 {
  let v1 = subgroupBallot(true);
  let v2 = subgroupExclusiveAdd(1u);
  let v3 = v2 & 1u;
  let v4 = subgroupBallot(v3 == 1u);
  let v5 = v3 - 1u;
  let v6 = v1 & (v4 ^ vec4<u32>(v5));
  let v7 = (v2 >> 1u) & 1u;
  let v8 = subgroupBallot(v7 == 1u);
  let v9 = v7 - 1u;
  let v10 = v8 ^ vec4<u32>(v9);
  let v11 = (v2 >> 2u) & 1u;
  let v12 = subgroupBallot(v11 == 1u);
  let v13 = v11 - 1u;
  let v14 = vec4<u32>(v13);
  let v15 = (v2 >> 3u) & 1u;
  let v16 = subgroupBallot(v15 == 1u);
  let v17 = v15 - 1u;
  let v18 = (v2 >> 4u) & 1u;
  let v19 = subgroupBallot(v18 == 1u);
  let v20 = v18 - 1u;
  let v21 = (v2 >> 5u) & 1u;
  let v22 = subgroupBallot(v21 == 1u);
  let v23 = v21 - 1u;
  let v24 = (v2 >> 6u) & 1u;
  let v25 = subgroupBallot(v24 == 1u);
  let v26 = v24 - 1u;
  let v27 = firstTrailingBit((((((v6 & v10) & (v12 ^ v14)) & (v16 ^ vec4<u32>(v17))) & (v19 ^ vec4<u32>(v20))) & (v22 ^ vec4<u32>(v23))) & (v25 ^ vec4<u32>(v26)));
  return min(min(min(v27.x, v27.y | 32u), v27.z | 64u), v27.w | 96u);
}

@compute @workgroup_size(2, 2)
fn main() {
  let v1 = find_subgroup_invocation_id();
  lane_1 = v1;
  atomicStore(&subgroups_counted, 0u);
  workgroupBarrier();
  let v2 = (subgroupExclusiveAdd(1u) == 0u);
  let subgroups_counted_old = atomicAdd(&subgroups_counted, select(0u, 1u, v2));
  let v3 = subgroupBroadcastFirst(subgroups_counted_old);
  subgroup_1 = v3;
  global1[lane_1] = subgroup_1;
}
