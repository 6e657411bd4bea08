// Translated from SPIR-V by spirv-weave.

@group(0) @binding(0) var<storage, read_write> data: array<u32>;

@compute @workgroup_size(1)
fn main() {
  let data_item = data[0];
  var sum = 0u;
  for (var i = 0u; i < data_item; i++) {
    if i == 3u {
      continue;
    }
    sum = sum + i;
  }
  var v1 = 8u;
  if sum <= 8u {
    v1 = sum;
  }
  data[0] = sum - v1;
}
