// Translated from SPIR-V by spirv-weave.

@group(0) @binding(0) var<storage, read_write> data: array<u32>;

@compute @workgroup_size(1)
fn main() {
  var v1 = 100u;
  for (var i = 0u; i < 8u; i++) {
    if data[i] == 7u {
      v1 = i;
      break;
    }
  }
  data[0] = v1;
}
