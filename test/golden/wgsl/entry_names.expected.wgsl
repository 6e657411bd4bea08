// Translated from SPIR-V by spirv-weave.
// the entry point `min` is `min_`
// the entry point `loop` is `loop_`
// the entry point `a::b` is `a_b_1`

var<workgroup> x: u32;

@compute @workgroup_size(1)
fn transpose() {
  x = min(x, 1u);
}

@compute @workgroup_size(1)
fn min_() {
  x = min(x, 1u);
}

@compute @workgroup_size(1)
fn loop_() {
  x = min(x, 1u);
}

@compute @workgroup_size(1)
fn a_b_1() {
  x = min(x, 1u);
}

@compute @workgroup_size(1)
fn a_b() {
  x = min(x, 1u);
}
