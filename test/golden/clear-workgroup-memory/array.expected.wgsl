// Translated from SPIR-V by spirv-weave.

@group(0) @binding(0) var<storage, read_write> global1: u32;

var<workgroup> a: array<u32, 100>;

fn clear_a(v1: u32, v2: u32) {
  for (var i = v1; i < 100u; i += v2) {
    a[i] = 0u;
  }
}

@compute @workgroup_size(8, 2)
fn main(@builtin(local_invocation_index) local_invocation_index: u32) {
  clear_a(local_invocation_index, 16u);
  workgroupBarrier();
  global1 = a[1];
}
