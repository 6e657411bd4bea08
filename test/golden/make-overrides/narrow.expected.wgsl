// Translated from SPIR-V by spirv-weave.

@id(0) override count: i32 = 8i;
override constant2: u32 = u32(count) + 0u;
override constant1: u32 = constant2 & 65535u;

var<workgroup> global1: array<u32, constant1>;

@compute @workgroup_size(1)
fn main() {
  var count = count;
  let count_1 = extractBits(count, 0u, 16u);
  global1[0] = u32(count_1);
}
