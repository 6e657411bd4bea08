// Translated from SPIR-V by spirv-weave.

var<private> state: u32;

fn runtime_u32(value: u32) -> u32 { return value; }

@compute @workgroup_size(1)
fn main() {
  let state_value = state;
  state = u32(i32(state_value) / (-1i));
  let v1 = runtime_u32(0u) - 30u;
  state = v1;
  state = state_value / runtime_u32(0u);
  state = u32(extractBits(i32(state_value), runtime_u32(30u), 30u));
  state = clamp(state_value, runtime_u32(30u), 0u);
}
