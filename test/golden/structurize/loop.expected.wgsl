// Translated from SPIR-V by spirv-weave.

@group(0) @binding(0) var<storage, read_write> data: array<u32>;

@compute @workgroup_size(1)
fn main() {
  let data_item = data[0];
  var i = 0u;
  loop {
    let v1 = i < 4u;
    if !v1 {
      break;
    }
    if i == data_item {
      return;
    }
    let v2 = i + 1u;
    i = v2;
  }
  data[0] = i;
}
