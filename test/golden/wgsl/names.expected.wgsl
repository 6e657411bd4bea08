// Translated from SPIR-V by spirv-weave.

struct Data {
  at: array<u32>,
}

@group(0) @binding(0) var<storage, read_write> data: Data;

@compute @workgroup_size(1)
fn main() {
  let loop_ = data.at[0];
  let min_ = loop_ + 1u;
  let vec3f_ = min_ + 1u;
  let v12_ = vec3f_ + 1u;
  let _x = v12_ + 1u;
  let _9lives = _x + 1u;
  let gr_e = _9lives + 1u;
  let core_option_Option_u32 = gr_e + 1u;
  let data_1 = core_option_Option_u32 + 1u;
  let data_2 = data_1 + 1u;
  let v1 = data_2 + 1u;
  data.at[1] = v1 + 1u;
}
