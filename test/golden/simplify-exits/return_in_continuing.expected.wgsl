// Translated from SPIR-V by spirv-weave.

@group(0) @binding(0) var<storage, read_write> data: array<u32>;

@compute @workgroup_size(1)
fn main() {
  var i = data[0];
  loop {
    let v1 = i + 1u;
    if v1 == 10u {
      return;
    }
    data[0] = v1;
    i = v1;
  }
}
