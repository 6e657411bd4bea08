// Translated from SPIR-V by spirv-weave.
// the texel buffer at @group(0) @binding(0) is a storage buffer of rgba8unorm

struct TexelBuffer {
  texels: array<u32>,
}

struct O {
  o: array<vec4<f32>>,
}

@group(0) @binding(0) var<storage, read> weights: TexelBuffer;
@group(0) @binding(1) var<storage, read_write> global1: O;

fn unpack_rgba8unorm_as_4f32(a: u32) -> vec4<f32> {
  return vec4<f32>(f32(extractBits(a, 0u, 8u)) / 255.0f, f32(extractBits(a, 8u, 8u)) / 255.0f, f32(extractBits(a, 16u, 8u)) / 255.0f, f32(extractBits(a, 24u, 8u)) / 255.0f);
}

@compute @workgroup_size(4)
fn main(@builtin(global_invocation_id) gl_GlobalInvocationID: vec3<u32>) {
  let v1 = u32(i32(gl_GlobalInvocationID.x));
  let v2 = unpack_rgba8unorm_as_4f32(select(0u, weights.texels[v1], v1 < arrayLength(&weights.texels)));
  global1.o[gl_GlobalInvocationID.x] = v2;
}
