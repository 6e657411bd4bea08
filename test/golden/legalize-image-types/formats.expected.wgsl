// Translated from SPIR-V by spirv-weave.

@group(0) @binding(0) var picture: texture_storage_2d<rgba8unorm, write>;
@group(0) @binding(1) var heights: texture_storage_2d<r32float, read>;
@group(0) @binding(2) var counts: texture_storage_2d<r32uint, write>;

@compute @workgroup_size(1)
fn main() {
  let heights_texel = textureLoad(heights, vec2<i32>()).x;
  textureStore(picture, vec2<i32>(), vec4<f32>(heights_texel));
  textureStore(counts, vec2<i32>(), vec4(7u, 0, 0, 0));
}
