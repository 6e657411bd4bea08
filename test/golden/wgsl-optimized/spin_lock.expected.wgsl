// Translated from SPIR-V by spirv-weave.

@group(0) @binding(0) var<storage, read_write> data: array<atomic<u32>>;

@compute @workgroup_size(1)
fn main() {
  loop {
    let data_item_old = atomicExchange(&data[0], 1u);
    let v1 = data_item_old == 0u;
    if v1 {
      _ = atomicExchange(&data[0], 0u);
    }
    continuing {
      break if v1;
    }
  }
}
