// Translated from SPIR-V by spirv-weave.

var<private> depth: f32;

fn runtime_u32(value: u32) -> u32 { return value; }

@fragment
fn main(@builtin(position) gl_FragCoord: vec4<f32>) -> @location(0) vec4<f32> {
  depth = bitcast<f32>(runtime_u32(0x7f800000u));
  if gl_FragCoord.x < 1.0f {
    depth = 2.0f;
  }
  return vec4<f32>(depth, 0, 0, 1);
}
