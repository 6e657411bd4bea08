// Translated from SPIR-V by spirv-weave.

@group(0) @binding(0) var<storage, read_write> data: array<u32>;
@group(0) @binding(1) var<storage, read_write> extra: array<u32>;

@compute @workgroup_size(1)
fn main() {
  _ = &extra;
  data[0] = data[0] & 3u;
}
