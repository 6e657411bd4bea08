// Translated from SPIR-V by spirv-weave.

var<private> a: vec2<f32>;
var<private> b: vec2<f32>;
var<private> color: vec4<f32>;
var<private> gl_Position: vec4<f32>;

struct main_output {
  @location(0) a: vec4<f32>,
  @builtin(position) gl_Position: vec4<f32>,
}

@vertex
fn main(@builtin(vertex_index) vertex_index: u32) -> main_output {
  let gl_VertexIndex = i32(vertex_index);
  let v1 = vec2<f32>(1.0f);
  let v2 = (vec2<f32>(f32(gl_VertexIndex & 1i), f32(gl_VertexIndex >> 1u)) * 4.0f) - v1;
  gl_Position = vec4<f32>(v2.x, v2.y, 0.0f, 1.0f);
  a = vec2<f32>(5.0f);
  b = vec2<f32>(6.0f);
  return main_output(vec4<f32>(a, b), gl_Position);
}

@fragment
fn fs(@location(0) a_1_in: vec4<f32>) -> @location(0) vec4<f32> {
  let a_1 = a_1_in.xy;
  let a_1_x = a_1.x;
  color = vec4<f32>(a_1_x);
  return color;
}
