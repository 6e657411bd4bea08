// Translated from SPIR-V by spirv-weave.

@id(0) override N: u32 = 2u;
override constant2: u32 = N + 1u;
override constant1: u32 = N * constant2;

@group(0) @binding(0) var<storage, read_write> global1: array<u32>;

var<workgroup> tile: array<u32, constant1>;

@compute @workgroup_size(N, N)
fn main(@builtin(local_invocation_id) local_invocation_id: vec3<u32>) {
  var N = N;
  let v1 = N + 1u;
  let x = local_invocation_id.x;
  let y = local_invocation_id.y;
  let v2 = (y * N) + x;
  tile[(y * v1) + x] = v2;
  workgroupBarrier();
  global1[v2] = tile[(x * v1) + y];
}
