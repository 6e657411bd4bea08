#![no_std]

use spirv_std::spirv;

const FACTOR: u32 = if cfg!(feature = "double") { 2 } else { 1 };
const BONUS: u32 = option_env!("SHADER_BONUS").is_some() as u32;

#[spirv(compute(threads(1)))]
pub fn main_cs(
    #[spirv(push_constant)] given: &u32,
    #[spirv(storage_buffer, descriptor_set = 0, binding = 0)] output: &mut [u32],
) {
    output[0] = (constants::BASE + 100 + *given).wrapping_mul(FACTOR) + BONUS;
}
