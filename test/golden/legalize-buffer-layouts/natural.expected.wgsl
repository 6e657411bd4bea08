// Translated from SPIR-V by spirv-weave.

struct Scene {
  count: u32,
  @size(64) view: mat3x3<f32>,
  lights: array<Light, 2>,
}

struct Out {
  value: f32,
}

struct Light {
  position: vec3<f32>,
  @size(20) power: f32,
  @size(32) shadow: u32,
}

@group(0) @binding(0) var<uniform> scene: Scene;
@group(0) @binding(1) var<storage, read_write> out: Out;

@compute @workgroup_size(1)
fn main() {
  out.value = scene.lights[1].power;
}
