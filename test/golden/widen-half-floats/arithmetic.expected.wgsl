// Translated from SPIR-V by spirv-weave.

struct data_block {
  member0: u32,
  member1: f32,
}

@group(0) @binding(0) var<storage, read_write> data: data_block;

fn round_to_f16(a: f32) -> f32 {
  let v45 = bitcast<u32>(a) & 2147483647u;
  let v55 = round(bitcast<f32>(min(v45, 947912704u)) * 16777216.0f);
  let v66 = ((v45 + 4095u) + ((v45 >> 13u) & 1u)) & 4294959104u;
  return bitcast<f32>((bitcast<u32>(a) ^ v45) | select(select(select(v66, 2139095040u, v66 > 1199562752u), bitcast<u32>(v55 * 5.9604645e-08f), v45 < 947912704u), v45, v45 > 2139095040u));
}

@compute @workgroup_size(1)
fn main() {
  let v25 = data.member0;
  let v19 = round_to_f16(vec2<f32>(unpack2x16float(v25).x, unpack2x16float(v25).y).x * 3.0f);
  data.member1 = v19;
}
