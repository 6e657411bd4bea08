// Translated from SPIR-V by spirv-weave.

var<private> position: vec4<f32>;
var<private> model: mat2x4<f32>;

fn function1(v1: i32) {
  position = model[v1];
}

@vertex
fn a(
    @location(3) model_0: vec4<f32>,
    @location(4) model_1: vec4<f32>,
    @builtin(vertex_index) vertex_index: u32,
) -> @builtin(position) vec4<f32> {
  model = mat2x4<f32>(model_0, model_1);
  let index = i32(vertex_index);
  function1(index);
  return position;
}

@vertex
fn b(
    @location(3) model_0_1: vec4<f32>,
    @location(4) model_1_1: vec4<f32>,
) -> @builtin(position) vec4<f32> {
  model = mat2x4<f32>(model_0_1, model_1_1);
  function1(1i);
  return position;
}
