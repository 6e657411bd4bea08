// Translated from SPIR-V by spirv-weave.

@id(0) override x: u32 = 8u;
override constant1: u32 = 64u / max(x, 1u);

var<workgroup> tile: array<u32, constant1>;

fn runtime_u32(value: u32) -> u32 { return value; }

@compute @workgroup_size(x, 2)
fn main() {
  var x = x;
  tile[runtime_u32(2u)] = 64u / x;
}
