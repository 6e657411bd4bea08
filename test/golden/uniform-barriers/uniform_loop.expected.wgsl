// Translated from SPIR-V by spirv-weave.

@group(0) @binding(0) var<storage, read_write> data: array<u32>;

@compute @workgroup_size(4)
fn main() {
  let data_item = data[0];
  var i = 0u;
  var resume_at: u32 = 0u;
  loop {
    let v1 = i < 4u;
    resume_at = 0u;
    if !v1 {
      break;
    }
    if i >= data_item {
      resume_at = 3u;
    }
    workgroupBarrier();
    if resume_at <= 2u {
      data[0] = i;
    }
    i = i + 1u;
  }
}
