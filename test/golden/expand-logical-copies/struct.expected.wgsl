// Translated from SPIR-V by spirv-weave.

struct Local {
  at: array<f32, 2>,
  count: u32,
}

struct Stored {
  at: array<f32, 2>,
  count: u32,
}

@group(0) @binding(0) var<storage, read> stored: Stored;

var<private> local: Local;

@compute @workgroup_size(1)
fn main() {
  let stored_value = stored;
  local = Local(stored_value.at, stored_value.count);
}
