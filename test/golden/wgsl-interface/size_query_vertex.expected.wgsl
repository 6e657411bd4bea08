// Translated from SPIR-V by spirv-weave.

@group(0) @binding(0) var a: texture_storage_2d<rgba8unorm, read>;

var<private> gl_Position: vec4<f32>;

@vertex
fn main(@location(0) p: vec4<f32>) -> @builtin(position) vec4<f32> {
  let a_size = vec2<i32>(textureDimensions(a));
  let a_size_f32 = vec2<f32>(a_size);
  gl_Position = p / vec4<f32>(a_size_f32.x, a_size_f32.y, 1.0f, 1.0f);
  return gl_Position;
}
