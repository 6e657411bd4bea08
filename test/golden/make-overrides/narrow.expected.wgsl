// Translated from SPIR-V by spirv-weave.

@id(0) override count: i32 = 8i;
override constant19: u32 = u32(count) + 0u;
override constant20: u32 = constant19 & 65535u;

var<workgroup> global11: array<u32, constant20>;

@compute @workgroup_size(1)
fn main() {
  var count = count;
  let count_1 = extractBits(count, 0u, 16u);
  global11[0] = u32(count_1);
}
