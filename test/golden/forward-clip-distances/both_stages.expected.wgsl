// Translated from SPIR-V by spirv-weave.

enable clip_distances;

var<private> shade: f32;
var<private> color: f32;
var<private> forwarded_clip_distances: array<f32, 2>;
var<private> position: vec4<f32>;
var<private> clip: array<f32, 2>;

struct vertex_output {
  @location(2) shade: f32,
  @location(3) forwarded_clip_distances_0: f32,
  @location(4) forwarded_clip_distances_1: f32,
  @builtin(position) position: vec4<f32>,
  @builtin(clip_distances) clip: array<f32, 2>,
}

@vertex
fn vertex() -> vertex_output {
  clip[1] = 0.5f;
  forwarded_clip_distances = clip;
  return vertex_output(shade, forwarded_clip_distances[0], forwarded_clip_distances[1], position, clip);
}

@fragment
fn fragment(
    @location(3) distances_0: f32,
    @location(4) distances_1: f32,
) -> @location(0) vec4<f32> {
  let distances = array<f32, 2>(distances_0, distances_1);
  color = distances[1];
  return vec4<f32>(color, 0, 0, 1);
}
