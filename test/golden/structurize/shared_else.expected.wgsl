// Translated from SPIR-V by spirv-weave.

@group(0) @binding(0) var<storage, read_write> data: array<u32>;

@compute @workgroup_size(1)
fn main() {
  let data_item = data[0];
  var resume_at: u32 = 0u;
  if data_item < 7u {
    if data_item > 2u {
      data[0] = 1u;
      resume_at = 2u;
    }
  }
  if resume_at <= 1u {
    data[0] = 2u;
  }
}
