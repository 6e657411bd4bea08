// Translated from SPIR-V by spirv-weave.
// the push constants are the uniform buffer at @group(3) @binding(7)

struct Constants {
  tint: vec4<f32>,
}

@group(3) @binding(7) var<uniform> constants: Constants;

var<private> position: vec4<f32>;
var<private> color: vec4<f32>;

@vertex
fn vertex() -> @builtin(position) vec4<f32> {
  return position;
}

@fragment
fn main() -> @location(0) vec4<f32> {
  color = constants.tint;
  return color;
}
