// Translated from SPIR-V by spirv-weave.

struct data_block {
  member0: array<u32>,
}

@group(0) @binding(0) var<storage, read_write> data: data_block;

@compute @workgroup_size(1)
fn main() {
  var v18 = data.member0[0];
  loop {
    let v19 = v18 + 1u;
    if v19 == 10u {
      return;
    }
    data.member0[0] = v19;
    v18 = v19;
  }
}
