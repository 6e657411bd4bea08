// Translated from SPIR-V by spirv-weave.
// BaseVertex, BaseInstance and DrawIndex are taken to be 0

var<private> position: vec4<f32>;

var<private> base: i32;

@vertex
fn main() -> @builtin(position) vec4<f32> {
  base = 0i;
  let base_f32 = f32(base);
  position = vec4<f32>(base_f32);
  return position;
}
