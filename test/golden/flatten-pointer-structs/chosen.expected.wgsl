// Translated from SPIR-V by spirv-weave.

struct input_block {
  member0: array<u32>,
}

@group(0) @binding(0) var<storage, read> input: input_block;
@group(0) @binding(1) var<storage, read_write> left: input_block;
@group(0) @binding(2) var<storage, read_write> right: input_block;

@compute @workgroup_size(1)
fn main() {
  let v21 = input.member0[0];
  let v22 = v21 == 1u;
  let v23 = v21 == 2u;
  let v32 = select(0u, select(3u, v21, v22), v23);
  if select(0u, select(1u, 0u, v22) + 1u, v23) == 1u {
    left.member0[v32] = 7u;
  } else {
    right.member0[v32] = 7u;
  }
}
