// Translated from SPIR-V by spirv-weave.

struct data_block {
  member0: u32,
  member1: f32,
}

@group(0) @binding(0) var<storage, read_write> data: data_block;

fn round_to_f16(a: f32) -> f32 {
  let v1 = bitcast<u32>(a) & 2147483647u;
  let v2 = round(bitcast<f32>(min(v1, 947912704u)) * 16777216.0f);
  let v3 = ((v1 + 4095u) + ((v1 >> 13u) & 1u)) & 4294959104u;
  return bitcast<f32>((bitcast<u32>(a) ^ v1) | select(select(select(v3, 2139095040u, v3 > 1199562752u), bitcast<u32>(v2 * 5.9604645e-08f), v1 < 947912704u), v1, v1 > 2139095040u));
}

@compute @workgroup_size(1)
fn main() {
  let data_0 = data.member0;
  let v1 = round_to_f16(vec2<f32>(unpack2x16float(data_0).x, unpack2x16float(data_0).y).x * 3.0f);
  data.member1 = v1;
}
