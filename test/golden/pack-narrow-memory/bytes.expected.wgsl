// Translated from SPIR-V by spirv-weave.

struct global4_block {
  member0: u32,
}

@group(0) @binding(0) var<storage, read_write> global4: global4_block;

var<workgroup> tile: array<atomic<u32>, 2250>;

@compute @workgroup_size(1)
fn main() {
  let v19 = global4.member0;
  let v29 = v19 / 4u;
  let v35 = (v19 % 4u) * 8u;
  let v36 = (v19 & 255u) << v35;
  let v45 = atomicLoad(&tile[v29]);
  let v46 = v36 | (~(255u << v35));
  let v50 = v36 & (~v45);
  if (v45 & (~v46)) != 0u {
    _ = atomicAnd(&tile[v29], v46);
  }
  if v50 != 0u {
    _ = atomicOr(&tile[v29], v36);
  }
  let v64 = atomicLoad(&tile[0]);
  global4.member0 = (v64 >> 8u) & 255u;
}
