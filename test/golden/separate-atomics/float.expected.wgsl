// Translated from SPIR-V by spirv-weave.

struct Sums {
  at: array<atomic<u32>>,
}

@group(0) @binding(0) var<storage, read_write> sums: Sums;

fn atomic_add_float(index_1: u32, value: f32) -> f32 {
  let at_item = atomicLoad(&sums.at[index_1]);
  var expected = at_item;
  loop {
    let v1 = bitcast<u32>(bitcast<f32>(expected) + value);
    var found: u32;
    loop {
      let attempt = atomicCompareExchangeWeak(&sums.at[index_1], expected, v1);
      found = attempt.old_value;
      if attempt.exchanged || found != expected { break; }
    }
    if found == expected {
      break;
    }
    expected = found;
  }
  return bitcast<f32>(expected);
}

@compute @workgroup_size(1)
fn main(@builtin(local_invocation_index) index: u32) {
  let v1 = atomic_add_float(index, 1.0f);
  _ = atomic_add_float(index, v1);
}
