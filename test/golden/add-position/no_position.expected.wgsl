// Translated from SPIR-V by spirv-weave.

var<private> global2: vec4<f32>;
var<private> position: vec4<f32>;

struct main_output {
  @location(0) global2: vec4<f32>,
  @builtin(position) position: vec4<f32>,
}

@vertex
fn main() -> main_output {
  global2 = vec4<f32>(1.0f);
  return main_output(global2, position);
}
