// Translated from SPIR-V by spirv-weave.

@group(0) @binding(0) var counts: texture_storage_2d_array<r32uint, atomic>;

@fragment @early_depth_test(force)
fn main(@builtin(view_index) view_index: u32) {
  let view = i32(view_index);
  let v1 = vec3<i32>(1i, 2i, view);
  textureAtomicMax(counts, v1.xy, v1.z, 7u);
}
