// Translated from SPIR-V by spirv-weave.

struct Table {
  at: array<Stride16, 100>,
}

struct Table_1 {
  at: array<Stride16_1, 100>,
}

struct Stride16 {
  @size(16) value: f32,
}

struct Stride16_1 {
  @size(16) value: f32,
}

@group(0) @binding(0) var<uniform> from_: Table;
@group(0) @binding(1) var<storage, read_write> to: Table_1;

fn load_array() -> array<f32, 100> {
  var result: array<f32, 100>;
  for (var i = 0u; i < 100u; i++) {
    result[i] = from_.at[i].value;
  }
  return result;
}

fn store_array(v1: array<f32, 100>) {
  var source = v1;
  for (var i = 0u; i < 100u; i++) {
    to.at[i].value = source[i];
  }
}

@compute @workgroup_size(1)
fn main() {
  let v1 = load_array();
  store_array(v1);
}
