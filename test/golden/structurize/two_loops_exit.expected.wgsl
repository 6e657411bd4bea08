// Translated from SPIR-V by spirv-weave.

struct data_block {
  member0: array<u32>,
}

@group(0) @binding(0) var<storage, read_write> data: data_block;

@compute @workgroup_size(1)
fn main() {
  var v21: u32;
  var exit_to: u32 = 0u;
  let v15 = data.member0[0];
  var v17 = 0u;
  loop {
    exit_to = 0u;
    v21 = 0u;
    loop {
      let v22 = v21 + 1u;
      let v24 = v21 < v17;
      if !v24 {
        break;
      }
      if data.member0[v21] == v15 {
        exit_to = 1u;
        break;
      }
      v21 = v22;
    }
    if exit_to > 0u {
      break;
    }
    let v18 = v17 + 1u;
    v17 = v18;
  }
  data.member0[v21] = v17;
}
