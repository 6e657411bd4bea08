// Translated from SPIR-V by spirv-weave.

@group(0) @binding(0) var<storage, read_write> data: array<u32>;

@compute @workgroup_size(1)
fn main() {
  let data_item = data[0];
  var v1 = 0u;
  for (var i = 0u; i < data_item; i++) {
    v1 = v1 + (i * i);
  }
  data[0] = v1;
}
