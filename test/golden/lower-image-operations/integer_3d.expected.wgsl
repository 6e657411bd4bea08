// Translated from SPIR-V by spirv-weave.

@group(0) @binding(0) var<storage, read_write> global1: array<u32>;
@group(0) @binding(1) var global2: texture_3d<u32>;

@compute @workgroup_size(1)
fn main() {
  let v1 = textureDimensions(global2);
  let v2 = vec3<f32>(0.5f).x;
  let v3 = vec3<f32>(0.5f).y;
  let v4 = vec3<f32>(0.5f).z;
  let v5 = f32(v1.x);
  let v6 = f32(v1.y);
  let v7 = f32(v1.z);
  let v8 = textureLoad(global2, vec3<u32>(u32(clamp(v2 * v5, 0.0f, v5 - 1.0f)), u32(clamp(v3 * v6, 0.0f, v6 - 1.0f)), u32(clamp(v4 * v7, 0.0f, v7 - 1.0f))), 0u);
  global1[0] = v8.x;
}
