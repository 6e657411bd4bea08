// Translated from SPIR-V by spirv-weave.

@group(0) @binding(0) var<storage, read_write> data: array<u32>;

@compute @workgroup_size(1)
fn main() {
  var i = data[0];
  var exit_to: u32 = 0u;
  loop {
    exit_to = 0u;
    switch i {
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
    data[0] = i;
    continuing {
      let v1 = i + 1u;
      let v2 = v1 >= 10u;
      i = v1;
      break if v2;
    }
  }
}
