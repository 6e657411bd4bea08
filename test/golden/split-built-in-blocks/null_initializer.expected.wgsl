// Translated from SPIR-V by spirv-weave.

var<private> position: vec4<f32> = vec4<f32>();

@vertex
fn main() -> @builtin(position) vec4<f32> {
  position = vec4<f32>(1.0f);
  return position;
}
