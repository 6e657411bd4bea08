// Translated from SPIR-V by spirv-weave.
// the sampler of @group(0) @binding(0) is at @group(0) @binding(700)

enable wgpu_binding_array;

@group(0) @binding(0) var textures: binding_array<texture_2d<f32>, 4>;
@group(0) @binding(700) var textures_sampler: binding_array<sampler, 4>;

var<private> color: vec4<f32>;

@fragment
fn main(@location(0) @interpolate(flat) index: u32) -> @location(0) vec4<f32> {
  let textures_texel = textureSample(textures[index], textures_sampler[index], vec2<f32>());
  color = textures_texel;
  return color;
}
