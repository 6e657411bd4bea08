// Translated from SPIR-V by spirv-weave.

@id(0) override N: u32 = 2u;
override constant21: u32 = N + 1u;
override constant37: u32 = N * constant21;

struct global8_block {
  member0: array<u32>,
}

@group(0) @binding(0) var<storage, read_write> global8: global8_block;

var<workgroup> tile: array<u32, constant37>;

@compute @workgroup_size(N, N)
fn main(@builtin(local_invocation_id) global2: vec3<u32>) {
  var N = N;
  let v44 = N + 1u;
  let x = global2.x;
  let y = global2.y;
  let v31 = (y * N) + x;
  tile[(y * v44) + x] = v31;
  workgroupBarrier();
  global8.member0[v31] = tile[(x * v44) + y];
}
