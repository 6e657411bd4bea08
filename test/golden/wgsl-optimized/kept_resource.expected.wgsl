// Translated from SPIR-V by spirv-weave.

struct data_block {
  member0: array<u32>,
}

@group(0) @binding(0) var<storage, read_write> data: data_block;
@group(0) @binding(1) var<storage, read_write> extra: data_block;

@compute @workgroup_size(1)
fn main() {
  _ = &extra;
  data.member0[0] = data.member0[0] & 3u;
}
