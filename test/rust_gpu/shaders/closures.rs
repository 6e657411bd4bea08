//! Closures that borrow, move, nest, and are returned.
// rustc: -Cllvm-args=--no-spirv-val
#![cfg_attr(target_arch = "spirv", no_std)]
use spirv_std::{glam::*, spirv};

fn compose(f: impl Fn(u32) -> u32, g: impl Fn(u32) -> u32) -> impl Fn(u32) -> u32 {
    move |x| g(f(x))
}

fn lookup(table: &[u32], salt: u32) -> impl Fn(u32) -> u32 {
    move |x| table[x as usize % table.len()] ^ salt
}

fn counter(mut next: u32) -> impl FnMut() -> u32 {
    move || {
        next = next.wrapping_mul(5).wrapping_add(1);
        next
    }
}

fn twice(f: &mut impl FnMut(u32)) {
    f(3);
    f(4);
}

#[spirv(compute(threads(16)))]
pub fn main_cs(
    #[spirv(global_invocation_id)] id: UVec3,
    #[spirv(storage_buffer, descriptor_set = 0, binding = 0)] input: &[u32],
    #[spirv(storage_buffer, descriptor_set = 0, binding = 1)] output: &mut [u32],
) {
    let i = id.x as usize;
    let word = input[i];
    let shift = word % 7;
    let mut at = i * 4;
    let mut emit = |value: u32| {
        output[at] = value;
        at += 1;
    };
    emit(compose(lookup(input, word), |x| x >> shift)(i as u32 + 9));
    let mut next = counter(word);
    let (mut even, mut odd) = (0u32, 0u32);
    let mut sort = |k: u32| {
        let value = next() >> k;
        let bin = if value % 2 == 0 { &mut even } else { &mut odd };
        *bin = bin.wrapping_add(value);
    };
    twice(&mut sort);
    sort(shift);
    emit(even);
    emit(odd);
    emit((word > 1000).then(|| input[63 - i]).map_or(shift, |other| other ^ word));
}
