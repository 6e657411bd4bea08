// Translated from SPIR-V by spirv-weave.

struct Params {
  @size(8) padding: u32,
  scale: f32,
  direction_x: f32,
  direction_y: f32,
  direction_z: f32,
  range_low: f32,
  range_high: f32,
}

struct Out {
  value: f32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read_write> out: Out;

@compute @workgroup_size(1)
fn main() {
  let v1 = vec3<f32>(params.direction_x, params.direction_y, params.direction_z);
  out.value = dot(v1, v1) * params.range_high;
}
