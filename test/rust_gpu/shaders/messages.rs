//! One kind of panic for each invocation: the messages and places that Rust has.
#![cfg_attr(target_arch = "spirv", no_std)]
use spirv_std::{glam::*, spirv};

#[track_caller]
fn positive(value: i32) -> i32 {
    assert!(value > 0, "{value} is not positive");
    value
}

fn digits(mut number: u32) -> [u32; 4] {
    let (mut digits, mut count) = ([0; 4], 0);
    while number > 0 {
        digits[count] = number % 10;
        (number, count) = (number / 10, count + 1);
    }
    digits
}

#[spirv(compute(threads(16)))]
pub fn main_cs(
    #[spirv(global_invocation_id)] id: UVec3,
    #[spirv(storage_buffer, descriptor_set = 0, binding = 0)] input: &[u32],
    #[spirv(storage_buffer, descriptor_set = 0, binding = 1)] output: &mut [u32],
) {
    let i = id.x as usize;
    let word = input[i];
    let zero = input[0];
    output[i] = match i % 16 {
        0 => digits(word)[0],
        1 => panic!("100% of {} and %d", word as f32 / 8.0),
        2 => panic!("two\n      in lines\n"),
        3 => positive(-(word as i32 & 0xff)) as u32,
        4 => word % zero,
        5 => (i32::MIN / (zero as i32 - 1)) as u32,
        6 => unimplemented!(),
        7 => panic!(),
        8 => panic!("{:x} {:?} é 🦀 {{}}", word, -(i as i32)),
        9 => panic!("{} {}", word as u8, word > 9),
        10 => word.checked_sub(u32::MAX).unwrap(),
        11 => word.clamp(9, zero),
        12 => {
            assert!(word == zero);
            1
        }
        13 => word.div_ceil(zero),
        14 => unreachable!("{i} is too large"),
        _ => word,
    };
}
