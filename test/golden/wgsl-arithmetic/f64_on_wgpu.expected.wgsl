// Translated from SPIR-V by spirv-weave.

var<private> mass: f32;

fn float_mod(v18: f64, v19: f64) -> f64 {
  return v18 - (v19 * floor(v18 / v19));
}

@compute @workgroup_size(1)
fn main() {
  let v15 = float_mod(f64(mass) * 9e+16lf, 7.0lf);
  mass = f32(v15);
}
