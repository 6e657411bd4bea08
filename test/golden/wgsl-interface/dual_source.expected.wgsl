// Translated from SPIR-V by spirv-weave.

enable dual_source_blending;
enable primitive_index;

var<private> color: vec4<f32>;
var<private> weight: vec4<f32>;

struct main_output {
  @location(0) @blend_src(0) color: vec4<f32>,
  @location(0) @blend_src(1) weight: vec4<f32>,
}

@fragment
fn main(
    @location(0) @interpolate(flat) id: u32,
    @builtin(primitive_index) primitive_index: u32,
) -> main_output {
  let primitive = i32(primitive_index);
  let v1 = f32(id + u32(primitive));
  color = vec4<f32>(v1);
  weight = vec4<f32>();
  return main_output(color, weight);
}
