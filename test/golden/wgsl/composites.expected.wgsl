// Translated from SPIR-V by spirv-weave.

struct Pair {
  member0: vec2<u32>,
  member1: Struct6,
}

struct Struct6 {
  unused: u32,
}

struct Data {
  at: array<u32>,
}

@group(0) @binding(0) var<storage, read_write> data: Data;

const composite23 = array<u32, 2>(1u, 2u);

fn runtime_u32(value: u32) -> u32 { return value; }

@compute @workgroup_size(1)
fn main() {
  var table: array<u32, 2> = composite23;
  let v27 = data.at[0];
  var v29 = Pair();
  v29.member0.y = v27;
  v29.member1 = Struct6();
  let v31 = vec2<u32>(v27);
  data.at[1] = vec2<u32>(v29.member0.y, v31.x).yx[v27];
  if 2u < v27 {
    data.at[0] = table[runtime_u32(2u)];
  }
}
