// Translated from SPIR-V by spirv-weave.

struct Pair {
  member0: vec2<u32>,
  member1: Struct1,
}

struct Struct1 {
  unused: u32,
}

struct Data {
  at: array<u32>,
}

@group(0) @binding(0) var<storage, read_write> data: Data;

const composite1 = array<u32, 2>(1u, 2u);

fn runtime_u32(value: u32) -> u32 { return value; }

@compute @workgroup_size(1)
fn main() {
  let at_item = data.at[0];
  var v1 = Pair();
  v1.member0.y = at_item;
  v1.member1 = Struct1();
  let v2 = vec2<u32>(at_item);
  data.at[1] = vec2<u32>(v1.member0.y, v2.x).yx[at_item];
  var table: array<u32, 2> = composite1;
  if 2u < at_item {
    data.at[0] = table[runtime_u32(2u)];
  }
}
