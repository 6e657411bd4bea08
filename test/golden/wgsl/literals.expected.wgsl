// Translated from SPIR-V by spirv-weave.

struct Data {
  at: array<u32>,
}

@group(0) @binding(0) var<storage, read_write> data: Data;

var<private> floats: array<f32, 7>;

fn runtime_u32(value: u32) -> u32 { return value; }

fn composite1() -> array<f32, 7> { return array<f32, 7>(0.1f, bitcast<f32>(runtime_u32(0x80000000u)), 3.4028234663852886e+38f, 1e-45f, 7.038530691851209e-26f, bitcast<f32>(runtime_u32(0x7f800000u)), 16777216.0f); }

@compute @workgroup_size(1)
fn main() {
  floats = composite1();
  let at_item = data.at[0];
  data.at[0] = bitcast<u32>(floats[at_item]);
  data.at[1] = u32((i32(at_item) - i32(-2147483648)) * (-3i));
}
