// Translated from SPIR-V by spirv-weave.

var<private> state: u32;

fn runtime_u32(value: u32) -> u32 { return value; }

@compute @workgroup_size(1)
fn main() {
  let v14 = state;
  state = u32(i32(v14) / (-1i));
  let v16 = runtime_u32(0u) - 30u;
  state = v16;
  state = v14 / runtime_u32(0u);
  state = u32(extractBits(i32(v14), runtime_u32(30u), 30u));
  state = clamp(v14, runtime_u32(30u), 0u);
}
