//! glam's vectors and matrices, indexed at run time.
// rustc: -Cllvm-args=--no-spirv-val
#![cfg_attr(target_arch = "spirv", no_std)]
use spirv_std::{glam::*, spirv};

#[spirv(compute(threads(16)))]
pub fn main_cs(
    #[spirv(global_invocation_id)] id: UVec3,
    #[spirv(storage_buffer, descriptor_set = 0, binding = 0)] input: &[u32],
    #[spirv(storage_buffer, descriptor_set = 0, binding = 1)] output: &mut [u32],
) {
    let i = id.x as usize;
    let word = input[i];
    let mut v = uvec4(word, word >> 8, word >> 16, word >> 24) & 255;
    output[i * 4] = v[i % 4];
    v[word as usize % 4] += 1000;
    for axis in 1..4 {
        v[axis] += v[axis - 1];
    }
    output[i * 4 + 1] = v.dot(uvec4(1, 3, 5, 7));
    let mut matrix = Mat4::from_diagonal(v.as_vec4());
    matrix.col_mut(i % 4)[i / 4 % 4] += 2.0;
    output[i * 4 + 2] = (matrix * vec4(1.0, 2.0, 3.0, 4.0))[i / 16] as u32;
    let mut cell = ivec3(1, 2, 3);
    let longest = v.xyz().max_position();
    cell[longest] = -cell[(longest + 1) % 3];
    output[i * 4 + 3] = cell.dot(ivec3(1, 10, 100)) as u32;
}
