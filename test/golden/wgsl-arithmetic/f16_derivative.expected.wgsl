// Translated from SPIR-V by spirv-weave.

enable f16;

var<private> c: vec4<f32>;

@fragment
fn main(@location(0) height: f32) -> @location(0) vec4<f32> {
  let v1 = dpdx(f32(f16(height)));
  let v2 = f32(f16(v1));
  c = vec4<f32>(v2);
  return c;
}
