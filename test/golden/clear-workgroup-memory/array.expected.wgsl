// Translated from SPIR-V by spirv-weave.

struct global4_block {
  member0: u32,
}

@group(0) @binding(0) var<storage, read_write> global4: global4_block;

var<workgroup> a: array<u32, 100>;

fn clear_a(v33: u32, v34: u32) {
  for (var v36 = v33; v36 < 100u; v36 += v34) {
    a[v36] = 0u;
  }
}

@compute @workgroup_size(8, 2)
fn main(@builtin(local_invocation_index) local_invocation_index: u32) {
  clear_a(local_invocation_index, 16u);
  workgroupBarrier();
  global4.member0 = a[1];
}
