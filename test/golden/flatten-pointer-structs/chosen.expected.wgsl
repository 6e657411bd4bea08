// Translated from SPIR-V by spirv-weave.

@group(0) @binding(0) var<storage, read> input: array<u32>;
@group(0) @binding(1) var<storage, read_write> left: array<u32>;
@group(0) @binding(2) var<storage, read_write> right: array<u32>;

@compute @workgroup_size(1)
fn main() {
  let input_item = input[0];
  let v1 = input_item == 1u;
  let v2 = input_item == 2u;
  let v3 = select(0u, select(3u, input_item, v1), v2);
  if select(0u, select(1u, 0u, v1) + 1u, v2) == 1u {
    left[v3] = 7u;
  } else {
    right[v3] = 7u;
  }
}
