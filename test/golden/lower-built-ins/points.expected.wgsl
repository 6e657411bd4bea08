// Translated from SPIR-V by spirv-weave.
// PointSize is ignored: every point is one pixel
// every point is one pixel, so PointCoord is always its centre

var<private> position: vec4<f32>;
var<private> color: vec4<f32>;
var<private> size: f32;

var<private> coord: vec2<f32>;

@vertex
fn vs() -> @builtin(position) vec4<f32> {
  position = vec4<f32>();
  size = 8.0f;
  return position;
}

@fragment
fn fs() -> @location(0) vec4<f32> {
  coord = vec2<f32>(0.5f);
  let coord_value = coord;
  color = vec4<f32>(coord_value, coord_value);
  return color;
}
