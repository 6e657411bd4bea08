// Translated from SPIR-V by spirv-weave.

struct global4_block {
  member0: array<u32>,
}

@group(0) @binding(0) var<storage, read_write> global4: global4_block;
@group(0) @binding(1) var global58: texture_3d<u32>;

@compute @workgroup_size(1)
fn main() {
  let v31 = textureDimensions(global58);
  let v35 = vec3<f32>(0.5f).x;
  let v36 = vec3<f32>(0.5f).y;
  let v37 = vec3<f32>(0.5f).z;
  let v38 = f32(v31.x);
  let v45 = f32(v31.y);
  let v50 = f32(v31.z);
  let v27 = textureLoad(global58, vec3<u32>(u32(clamp(v35 * v38, 0.0f, v38 - 1.0f)), u32(clamp(v36 * v45, 0.0f, v45 - 1.0f)), u32(clamp(v37 * v50, 0.0f, v50 - 1.0f))), 0u);
  global4.member0[0] = v27.x;
}
