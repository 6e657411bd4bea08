// Translated from SPIR-V by spirv-weave.

var<private> position: vec4<f32>;
var<private> color: vec4<f32>;
var<private> face: vec2<f32>;
var<private> uv: vec2<f32>;

struct vs_output {
  @location(0) @interpolate(flat) face: vec2<f32>,
  @location(1) @interpolate(linear) uv: vec2<f32>,
  @builtin(position) position: vec4<f32>,
}

@vertex
fn vs() -> vs_output {
  position = vec4<f32>();
  return vs_output(face, uv, position);
}

@fragment
fn a(
    @location(0) @interpolate(flat) face_a: vec2<f32>,
    @location(1) @interpolate(linear) uv_a: vec2<f32>,
) -> @location(0) vec4<f32> {
  color = vec4<f32>(face_a, uv_a);
  return color;
}

@fragment
fn b(
    @location(0) @interpolate(flat) face_b: vec2<f32>,
    @location(1) uv_b: vec2<f32>,
) -> @location(0) vec4<f32> {
  color = vec4<f32>(face_b, uv_b);
  return color;
}

struct vs_second_output {
  @location(0) @interpolate(flat) face: vec2<f32>,
  @location(1) uv: vec2<f32>,
  @builtin(position) position: vec4<f32>,
}

@vertex
fn vs_second() -> vs_second_output {
  position = vec4<f32>();
  return vs_second_output(face, uv, position);
}
