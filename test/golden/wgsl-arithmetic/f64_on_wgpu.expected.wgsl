// Translated from SPIR-V by spirv-weave.

var<private> mass: f32;

fn float_mod(a: f64, b: f64) -> f64 {
  return a - (b * floor(a / b));
}

@compute @workgroup_size(1)
fn main() {
  let v1 = float_mod(f64(mass) * 9e+16lf, 7.0lf);
  mass = f32(v1);
}
