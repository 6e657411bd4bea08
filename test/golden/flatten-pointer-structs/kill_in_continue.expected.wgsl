// Translated from SPIR-V by spirv-weave.

struct global2_block {
  member0: array<u32>,
}

@group(0) @binding(0) var<storage, read> global2: global2_block;

fn kill() {
  discard;
}

@fragment
fn main() {
  var result_index: u32;
  var v24 = 1u;
  loop {
    if v24 == 0u {
      break;
    }
    continuing {
      loop {
        if v24 > 7u {
          kill();
          break;
        }
        result_index = v24;
        break;
      }
      let v57 = result_index;
      v24 = global2.member0[v57];
    }
  }
}
