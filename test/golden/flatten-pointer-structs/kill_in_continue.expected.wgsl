// Translated from SPIR-V by spirv-weave.

@group(0) @binding(0) var<storage, read> global1: array<u32>;

var<private> killed: bool = false;

fn kill() {
  killed = true;
  discard;
}

@fragment
fn main() {
  var v1 = 1u;
  var result_index: u32;
  loop {
    let v2 = v1 != 0u;
    if !v2 {
      return;
    }
    if v1 > 7u {
      kill();
      if killed {
        break;
      }
    } else {
      result_index = v1;
    }
    let result_index_value = result_index;
    let v3 = global1[result_index_value];
    v1 = v3;
  }
}
