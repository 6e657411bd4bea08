// Translated from SPIR-V by spirv-weave.

struct global2_block {
  member0: array<u32>,
}

@group(0) @binding(0) var<storage, read> global2: global2_block;

var<private> killed: bool = false;

fn kill() {
  killed = true;
  discard;
}

@fragment
fn main() {
  var result_index: u32;
  var v24 = 1u;
  loop {
    let v27 = v24 != 0u;
    if !v27 {
      return;
    }
    if v24 > 7u {
      kill();
      if killed {
        break;
      }
    } else {
      result_index = v24;
    }
    let v57 = result_index;
    let v25 = global2.member0[v57];
    v24 = v25;
  }
}
