// Translated from SPIR-V by spirv-weave.

@group(0) @binding(0) var<storage, read_write> data: array<i32>;

@compute @workgroup_size(1)
fn main() {
  if data[0] == 0i {
    let data_len = arrayLength(&data);
    for (var i = 0i; bitcast<u32>(i) < data_len; i++) {
      data[i] = i;
    }
    return;
  }
  data[0] = 0i;
}
