// Translated from SPIR-V by spirv-weave.

@group(0) @binding(0) var<storage, read_write> data: array<u32>;

@compute @workgroup_size(1)
fn main() {
  let data_item = data[0];
  var i = 0u;
  var exit_to: u32 = 0u;
  var j: u32;
  loop {
    exit_to = 0u;
    j = 0u;
    loop {
      let v1 = j + 1u;
      let v2 = j < i;
      if !v2 {
        break;
      }
      if data[j] == data_item {
        exit_to = 1u;
        break;
      }
      j = v1;
    }
    if exit_to > 0u {
      break;
    }
    let v3 = i + 1u;
    i = v3;
  }
  data[j] = i;
}
