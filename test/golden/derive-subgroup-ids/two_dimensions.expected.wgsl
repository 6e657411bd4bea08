// Translated from SPIR-V by spirv-weave.

struct global6_block {
  member0: array<u32>,
}

@group(0) @binding(0) var<storage, read_write> global6: global6_block;

var<private> lane_1: u32;
var<private> subgroup_1: u32;
var<workgroup> subgroups_counted: atomic<u32>;

fn find_subgroup_invocation_id() -> u32 {
  let v28 = subgroupBallot(true);
  let v30 = subgroupExclusiveAdd(1u);
  let v31 = v30 & 1u;
  let v33 = subgroupBallot(v31 == 1u);
  let v34 = v31 - 1u;
  let v37 = v28 & (v33 ^ vec4<u32>(v34));
  let v39 = (v30 >> 1u) & 1u;
  let v41 = subgroupBallot(v39 == 1u);
  let v42 = v39 - 1u;
  let v44 = v41 ^ vec4<u32>(v42);
  let v48 = (v30 >> 2u) & 1u;
  let v50 = subgroupBallot(v48 == 1u);
  let v51 = v48 - 1u;
  let v52 = vec4<u32>(v51);
  let v56 = (v30 >> 3u) & 1u;
  let v58 = subgroupBallot(v56 == 1u);
  let v59 = v56 - 1u;
  let v65 = (v30 >> 4u) & 1u;
  let v67 = subgroupBallot(v65 == 1u);
  let v68 = v65 - 1u;
  let v74 = (v30 >> 5u) & 1u;
  let v76 = subgroupBallot(v74 == 1u);
  let v77 = v74 - 1u;
  let v83 = (v30 >> 6u) & 1u;
  let v85 = subgroupBallot(v83 == 1u);
  let v86 = v83 - 1u;
  let v90 = firstTrailingBit((((((v37 & v44) & (v50 ^ v52)) & (v58 ^ vec4<u32>(v59))) & (v67 ^ vec4<u32>(v68))) & (v76 ^ vec4<u32>(v77))) & (v85 ^ vec4<u32>(v86)));
  return min(min(min(v90.x, v90.y | 32u), v90.z | 64u), v90.w | 96u);
}

@compute @workgroup_size(2, 2)
fn main() {
  let v105 = find_subgroup_invocation_id();
  lane_1 = v105;
  atomicStore(&subgroups_counted, 0u);
  workgroupBarrier();
  let v109 = (subgroupExclusiveAdd(1u) == 0u);
  let v111 = atomicAdd(&subgroups_counted, select(0u, 1u, v109));
  let v112 = subgroupBroadcastFirst(v111);
  subgroup_1 = v112;
  global6.member0[lane_1] = subgroup_1;
}
