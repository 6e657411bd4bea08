// Translated from SPIR-V by spirv-weave.
// the entry point `scene::vs` is `scene_vs`
// the base vertex, base instance and draw index come from the uniform buffer at @group(2) @binding(1)
// the push constants are the uniform buffer at @group(2) @binding(0)
// the sampler of @group(0) @binding(0) is at @group(0) @binding(2)
// input attachment 3 is the texture at @group(0) @binding(1)

@id(7) override gain: f32 = 0.5f;
@id(2) override shift: i32 = -3i;

struct Data {
  value: vec4<f32>,
}

struct Constants {
  tint: vec4<f32>,
}

struct DrawParameters {
  base_vertex: i32,
  base_instance: i32,
  draw_index: i32,
}

@group(0) @binding(0) var albedo: texture_2d<f32>;
@group(0) @binding(1) var earlier: texture_2d<f32>;
@group(0) @binding(2) var albedo_sampler: sampler;
@group(1) @binding(0) var<storage, read_write> data: Data;
@group(1) @binding(1) var picture: texture_storage_2d<rgba8unorm, read_write>;
@group(2) @binding(0) var<uniform> constants: Constants;
@group(2) @binding(1) var<uniform> draw_parameters: DrawParameters;

var<private> position: vec4<f32>;
var<private> color: vec4<f32>;

var<private> base: i32;

@vertex
fn scene_vs(@location(2) corner: vec4<f32>) -> @builtin(position) vec4<f32> {
  var shift = shift;
  base = draw_parameters.base_vertex;
  position = corner * f32(base + shift);
  return position;
}

@fragment
fn fs(@builtin(position) frag_coord: vec4<f32>) -> @location(0) vec4<f32> {
  let albedo_texel = textureSample(albedo, albedo_sampler, vec2<f32>());
  let earlier_texel = textureLoad(earlier, vec2<i32>(frag_coord.xy), 0);
  color = (albedo_texel + earlier_texel) * constants.tint;
  return color;
}

@compute @workgroup_size(1)
fn main() {
  var gain = gain;
  let picture_texel = textureLoad(picture, vec2<i32>());
  textureStore(picture, vec2<i32>(), picture_texel * gain);
  data.value = picture_texel;
}
