// Translated from SPIR-V by spirv-weave.

fn add(to: ptr<function, u32>, from_: ptr<function, u32>) {
  *to = (*to) + (*from_);
}

fn add_1(to: ptr<function, u32>) {
  *to = (*to) + (*to);
}

@compute @workgroup_size(1)
fn main() {
  var a: u32 = 1u;
  var b: u32 = 2u;
  add(&a, &b);
  add(&b, &a);
  add_1(&a);
}
