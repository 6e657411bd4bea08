// Translated from SPIR-V by spirv-weave.

struct data_block {
  member0: array<u32>,
}

@group(0) @binding(0) var<storage, read_write> data: data_block;

@compute @workgroup_size(1)
fn main() {
  var exit_to: u32 = 0u;
  var v18 = data.member0[0];
  loop {
    exit_to = 0u;
    switch v18 {
      case 7u: {
        exit_to = 1u;
      }
      case 3u: {
        continue;
      }
      default: {
      }
    }
    if exit_to > 0u {
      break;
    }
    data.member0[0] = v18;
    continuing {
      let v19 = v18 + 1u;
      let v20 = v19 >= 10u;
      v18 = v19;
      break if v20;
    }
  }
}
