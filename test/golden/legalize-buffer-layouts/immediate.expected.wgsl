// Translated from SPIR-V by spirv-weave.

struct Push {
  fixed_0: f32,
  fixed_1: f32,
  indexed: Words,
}

struct Out {
  value: f32,
}

struct Words {
  word0: f32,
  word1: f32,
  word2: f32,
}

var<immediate> push: Push;
@group(0) @binding(1) var<storage, read_write> out: Out;

@compute @workgroup_size(1)
fn main(@builtin(local_invocation_index) index: u32) {
  out.value = push.fixed_1 + select(select(push.indexed.word0, push.indexed.word1, index == 1u), push.indexed.word2, index == 2u);
}
