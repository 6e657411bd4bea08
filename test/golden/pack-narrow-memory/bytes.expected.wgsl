// Translated from SPIR-V by spirv-weave.

@group(0) @binding(0) var<storage, read_write> global1: u32;

var<workgroup> tile: array<atomic<u32>, 2250>;

@compute @workgroup_size(1)
fn main() {
  let v1 = global1;
  let v2 = v1 / 4u;
  let v3 = (v1 % 4u) * 8u;
  let v4 = (v1 & 255u) << v3;
  let tile_item = atomicLoad(&tile[v2]);
  let v5 = v4 | (~(255u << v3));
  let v6 = v4 & (~tile_item);
  if (tile_item & (~v5)) != 0u {
    _ = atomicAnd(&tile[v2], v5);
  }
  if v6 != 0u {
    _ = atomicOr(&tile[v2], v4);
  }
  let tile_item_1 = atomicLoad(&tile[0]);
  global1 = (tile_item_1 >> 8u) & 255u;
}
