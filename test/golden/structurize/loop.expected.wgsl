// Translated from SPIR-V by spirv-weave.

struct data_block {
  member0: array<u32>,
}

@group(0) @binding(0) var<storage, read_write> data: data_block;

@compute @workgroup_size(1)
fn main() {
  let v16 = data.member0[0];
  var v18 = 0u;
  loop {
    let v21 = v18 < 4u;
    if !v21 {
      break;
    }
    if v18 == v16 {
      return;
    }
    let v19 = v18 + 1u;
    v18 = v19;
  }
  data.member0[0] = v18;
}
