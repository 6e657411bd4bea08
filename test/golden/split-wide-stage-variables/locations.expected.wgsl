// Translated from SPIR-V by spirv-weave.

struct Out {
  keys: Struct1,
  small: i32,
}

struct Struct1 {
  member0: vec4<u32>,
  member1: vec2<u32>,
}

struct Out_1 {
  keys: array<vec2<u32>, 3>,
  small: i32,
}

var<private> position: vec4<f32>;
var<private> result_1: Out;

var<private> key: vec2<u32>;
var<private> result: Out_1;

struct main_output {
  @location(2) @interpolate(flat) result_1_keys_member0: vec4<u32>,
  @location(3) @interpolate(flat) result_1_keys_member1: vec2<u32>,
  @location(4) @interpolate(flat) result_1_small: i32,
  @builtin(position) position: vec4<f32>,
}

@vertex
fn main(
    @location(0) key_1: vec2<u32>,
    @location(1) small: i32,
) -> main_output {
  key = key_1;
  let key_value = key;
  result.keys = array<vec2<u32>, 3>(key_value, vec2<u32>(7u, 0u), key_value);
  result.small = extractBits(small, 0u, 16u);
  let result_value = result;
  let keys = result_value.keys;
  result_1 = Out(Struct1(vec4<u32>(keys[0].x, keys[0].y, keys[1].x, keys[1].y), keys[2]), result_value.small);
  return main_output(result_1.keys.member0, result_1.keys.member1, result_1.small, position);
}
