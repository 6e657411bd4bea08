// Translated from SPIR-V by spirv-weave.

struct data_block {
  member0: array<u32>,
}

@group(0) @binding(0) var<storage, read_write> data: data_block;

@compute @workgroup_size(1)
fn main() {
  let v19 = data.member0[0];
  var sum = 0u;
  for (var i = 0u; i < v19; i++) {
    if i == 3u {
      continue;
    }
    sum = sum + i;
  }
  var v33 = 8u;
  if sum <= 8u {
    v33 = sum;
  }
  data.member0[0] = sum - v33;
}
