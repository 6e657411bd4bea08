// Translated from SPIR-V by spirv-weave.

struct Transforms {
  rows: mat2x3<f32>,
  columns: array<Stride16, 2>,
}

struct Out {
  value: mat3x2<f32>,
}

struct Stride16 {
  @size(16) value: vec2<f32>,
}

@group(0) @binding(0) var<uniform> transforms: Transforms;
@group(0) @binding(1) var<storage, read_write> out: Out;

@compute @workgroup_size(1)
fn main() {
  out.value = mat2x2<f32>(transforms.columns[0].value, transforms.columns[1].value) * transpose(transforms.rows);
}
