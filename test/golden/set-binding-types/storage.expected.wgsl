// Translated from SPIR-V by spirv-weave.

struct A {
  ping: array<u32>,
}

struct B {
  pong: array<u32>,
}

@group(0) @binding(0) var<storage, read_write> global2: A;
@group(0) @binding(1) var<storage, read_write> global1: B;

@compute @workgroup_size(2)
fn main(@builtin(local_invocation_index) gl_LocalInvocationIndex: u32) {
  global1.pong[gl_LocalInvocationIndex] = global2.ping[gl_LocalInvocationIndex] + 1u;
}
