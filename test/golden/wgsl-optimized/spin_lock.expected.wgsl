// Translated from SPIR-V by spirv-weave.

struct data_block {
  member0: array<atomic<u32>>,
}

@group(0) @binding(0) var<storage, read_write> data: data_block;

@compute @workgroup_size(1)
fn main() {
  loop {
    let v22 = atomicExchange(&data.member0[0], 1u);
    let v23 = v22 == 0u;
    if v23 {
      _ = atomicExchange(&data.member0[0], 0u);
    }
    continuing {
      break if v23;
    }
  }
}
