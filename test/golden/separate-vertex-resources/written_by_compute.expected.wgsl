// Translated from SPIR-V by spirv-weave.

struct Data {
  value: vec4<f32>,
}

@group(0) @binding(0) var<storage, read_write> data: Data;
@group(0) @binding(0) var<storage, read> data_1: Data;

var<private> position: vec4<f32>;

@vertex
fn draw() -> @builtin(position) vec4<f32> {
  position = data_1.value;
  return position;
}

@compute @workgroup_size(1)
fn main() {
  data.value = vec4<f32>();
}
