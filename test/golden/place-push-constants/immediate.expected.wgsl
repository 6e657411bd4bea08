// Translated from SPIR-V by spirv-weave.

struct Constants {
  tint: vec4<f32>,
}

var<immediate> constants: Constants;

var<private> color: vec4<f32>;

@fragment
fn main() -> @location(0) vec4<f32> {
  color = constants.tint;
  return color;
}
