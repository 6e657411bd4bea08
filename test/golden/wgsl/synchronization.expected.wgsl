// Translated from SPIR-V by spirv-weave.

struct Data {
  at: array<atomic<u32>>,
}

@group(0) @binding(0) var<storage, read_write> data: Data;

@compute @workgroup_size(1)
fn main() {
  var at_item_old: u32;
  loop {
    let attempt = atomicCompareExchangeWeak(&data.at[0], 1u, 2u);
    at_item_old = attempt.old_value;
    if attempt.exchanged || at_item_old != 1u { break; }
  }
  storageBarrier();
  workgroupBarrier();
  _ = atomicAdd(&data.at[1], at_item_old);
}
