// Translated from SPIR-V by spirv-weave.

var<private> output0: vec4<f32>;
var<private> position: vec4<f32>;

struct main_output {
  @location(0) output0: vec4<f32>,
  @builtin(position) position: vec4<f32>,
}

@vertex
fn main() -> main_output {
  output0 = vec4<f32>(1.0f);
  return main_output(output0, position);
}
