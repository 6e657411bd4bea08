//! Everyday kernels that index slices, for measuring what `--log` costs when nothing panics.
//! Each reads `input`, writes `output`, and takes its size `n` from a uniform, so that no bounds check can be removed.
#![cfg_attr(target_arch = "spirv", no_std)]
#[cfg(target_arch = "spirv")]
use spirv_std::num_traits::Float;
use spirv_std::{arch::workgroup_memory_barrier_with_group_sync as barrier, glam::*, spirv};

/// Bound by memory. n * n invocations.
#[spirv(compute(threads(16, 16)))]
pub fn saxpy(
    #[spirv(global_invocation_id)] id: UVec3,
    #[spirv(storage_buffer, descriptor_set = 0, binding = 0)] input: &[f32],
    #[spirv(storage_buffer, descriptor_set = 0, binding = 1)] output: &mut [f32],
    #[spirv(uniform, descriptor_set = 0, binding = 2)] n: &u32,
) {
    let (i, count) = ((id.y * n + id.x) as usize, (n * n) as usize);
    output[i] = 2.5 * input[i] + input[count + i];
}

/// Two checks for each multiplication: the worst case.
#[spirv(compute(threads(16, 16)))]
pub fn matmul(
    #[spirv(global_invocation_id)] id: UVec3,
    #[spirv(storage_buffer, descriptor_set = 0, binding = 0)] input: &[f32],
    #[spirv(storage_buffer, descriptor_set = 0, binding = 1)] output: &mut [f32],
    #[spirv(uniform, descriptor_set = 0, binding = 2)] n: &u32,
) {
    let (x, y, n) = (id.x as usize, id.y as usize, *n as usize);
    let mut sum = 0.0;
    for k in 0..n {
        sum += input[y * n + k] * input[n * n + k * n + x];
    }
    output[y * n + x] = sum;
}

/// Checks between barriers.
#[spirv(compute(threads(16, 16)))]
pub fn tiled_matmul(
    #[spirv(global_invocation_id)] id: UVec3,
    #[spirv(local_invocation_id)] local: UVec3,
    #[spirv(storage_buffer, descriptor_set = 0, binding = 0)] input: &[f32],
    #[spirv(storage_buffer, descriptor_set = 0, binding = 1)] output: &mut [f32],
    #[spirv(uniform, descriptor_set = 0, binding = 2)] n: &u32,
    #[spirv(workgroup)] left: &mut [f32; 256],
    #[spirv(workgroup)] right: &mut [f32; 256],
) {
    let (x, y, n) = (id.x as usize, id.y as usize, *n as usize);
    let (column, row) = (local.x as usize, local.y as usize);
    let mut sum = 0.0;
    for tile in 0..n / 16 {
        left[row * 16 + column] = input[y * n + tile * 16 + column];
        right[row * 16 + column] = input[n * n + (tile * 16 + row) * n + x];
        barrier();
        for k in 0..16 {
            sum += left[row * 16 + k] * right[k * 16 + column];
        }
        barrier();
    }
    output[y * n + x] = sum;
}

fn texel(image: &[f32], n: u32, at: IVec2) -> f32 {
    let wrapped = (at + n as i32).as_uvec2() % n;
    image[(wrapped.y * n + wrapped.x) as usize]
}

/// Checks of divisors and indices in nested loops, through a call.
#[spirv(compute(threads(16, 16)))]
pub fn blur(
    #[spirv(global_invocation_id)] id: UVec3,
    #[spirv(storage_buffer, descriptor_set = 0, binding = 0)] input: &[f32],
    #[spirv(storage_buffer, descriptor_set = 0, binding = 1)] output: &mut [f32],
    #[spirv(uniform, descriptor_set = 0, binding = 2)] n: &u32,
) {
    let weights = [1.0, 4.0, 6.0, 4.0, 1.0];
    let mut sum = 0.0;
    for dy in 0..5 {
        for dx in 0..5 {
            let at = id.xy().as_ivec2() + ivec2(dx as i32 - 2, dy as i32 - 2);
            sum += weights[dx] * weights[dy] * texel(input, *n, at);
        }
    }
    output[(id.y * n + id.x) as usize] = sum / 256.0;
}

fn body(bodies: &[f32], index: usize) -> Vec4 {
    vec4(
        bodies[4 * index],
        bodies[4 * index + 1],
        bodies[4 * index + 2],
        bodies[4 * index + 3],
    )
}

/// Bound by arithmetic. Each of n * n points is pulled by n bodies.
#[spirv(compute(threads(16, 16)))]
pub fn nbody(
    #[spirv(global_invocation_id)] id: UVec3,
    #[spirv(storage_buffer, descriptor_set = 0, binding = 0)] input: &[f32],
    #[spirv(storage_buffer, descriptor_set = 0, binding = 1)] output: &mut [f32],
    #[spirv(uniform, descriptor_set = 0, binding = 2)] n: &u32,
) {
    let point = id.as_vec3() / *n as f32;
    let mut force = Vec3::ZERO;
    for k in 0..*n as usize {
        let other = body(input, k);
        let way = other.xyz() - point;
        let squared = way.length_squared() + 0.01;
        force += way * other.w / (squared * squared.sqrt());
    }
    output[(id.y * n + id.x) as usize] = force.length();
}

/// Indices that come from memory.
#[spirv(compute(threads(16, 16)))]
pub fn gather(
    #[spirv(global_invocation_id)] id: UVec3,
    #[spirv(storage_buffer, descriptor_set = 0, binding = 0)] input: &[f32],
    #[spirv(storage_buffer, descriptor_set = 0, binding = 1)] output: &mut [f32],
    #[spirv(uniform, descriptor_set = 0, binding = 2)] n: &u32,
) {
    let i = (id.y * n + id.x) as usize;
    let mut sum = 0.0;
    for k in 0..16 {
        let column = (input[i + k] * (*n - 1) as f32) as usize;
        sum += input[(id.y * n) as usize + column];
    }
    output[i] = sum;
}
