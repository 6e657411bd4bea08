//! Generics, traits, constant tables, local arrays and labelled loops.
// rustc: -Cllvm-args=--no-spirv-val
#![cfg_attr(target_arch = "spirv", no_std)]
use spirv_std::{glam::*, spirv};

const PRIMES: [u32; 6] = [2, 3, 5, 7, 11, 13];

struct Stack<T, const N: usize> {
    items: [T; N],
    len: usize,
}

impl<T: Copy, const N: usize> Stack<T, N> {
    fn push(&mut self, item: T) {
        self.items[self.len] = item;
        self.len += 1;
    }

    fn pop(&mut self) -> Option<T> {
        self.len = self.len.checked_sub(1)?;
        Some(self.items[self.len])
    }
}

trait Digest {
    fn feed(&mut self, word: u32);

    fn feed_all<const N: usize>(&mut self, words: &[u32; N]) {
        for k in 0..N {
            self.feed(words[k]);
        }
    }
}

impl Digest for u32 {
    fn feed(&mut self, word: u32) {
        *self = (*self ^ word).wrapping_mul(16777619).rotate_left(5);
    }
}

fn sort<const N: usize>(words: &mut [u32; N]) {
    for end in 1..N {
        let mut k = end;
        while k > 0 && words[k - 1] > words[k] {
            (words[k - 1], words[k]) = (words[k], words[k - 1]);
            k -= 1;
        }
    }
}

#[spirv(compute(threads(16)))]
pub fn main_cs(
    #[spirv(global_invocation_id)] id: UVec3,
    #[spirv(storage_buffer, descriptor_set = 0, binding = 0)] input: &[u32],
    #[spirv(storage_buffer, descriptor_set = 0, binding = 1)] output: &mut [u32],
) {
    let i = id.x as usize;
    let word = input[i];
    let mut words = [word, input[i / 2], input[63 - i], 500, word >> 9];
    sort(&mut words);
    output[i * 4].feed_all(&words);
    let mut factors = Stack { items: [0; 4], len: 0 };
    let mut rest = word;
    'primes: for k in 0..PRIMES.len() {
        loop {
            if rest % PRIMES[k] != 0 {
                continue 'primes;
            } else if factors.len == 4 {
                break 'primes;
            }
            rest /= PRIMES[k];
            factors.push(PRIMES[k]);
        }
    }
    while let Some(factor) = factors.pop() {
        output[i * 4 + 1] = output[i * 4 + 1] * 16 + factor;
    }
    output[i * 4 + 2] = word.abs_diff(input[i / 2]).checked_sub(rest).unwrap_or(1);
    output[i * 4 + 3] = word.leading_zeros() + (word | 1).ilog2() * 64 + (word % 1000).div_ceil(7) * 4096;
}
