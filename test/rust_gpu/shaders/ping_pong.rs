//! Two buffers, and two local arrays, that change roles at run time.
// rustc: -Cllvm-args=--no-spirv-val
#![cfg_attr(target_arch = "spirv", no_std)]
use spirv_std::{glam::*, spirv};

struct Passes<'a, T: ?Sized> {
    front: &'a mut T,
    back: &'a mut T,
}

impl<T: ?Sized> Passes<'_, T> {
    fn flipped(self) -> Self {
        Self {
            front: self.back,
            back: self.front,
        }
    }
}

fn blur(from: &[u32; 4], to: &mut [u32; 4]) {
    for k in 0..4 {
        to[k] = from[k] / 2 + from[(k + 1) % 4] / 4 + 1;
    }
}

fn longer<'a>(a: &'a [u32], b: &'a [u32], prefer_first: bool) -> &'a [u32] {
    if prefer_first || a.len() > b.len() {
        a
    } else {
        b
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
    let (mut a, mut b) = ([word, word >> 3, input[63 - i], 9], [0, 0, 0, 0]);
    let mut passes = Passes {
        front: &mut a,
        back: &mut b,
    };
    for _ in 0..word % 6 {
        blur(passes.front, passes.back);
        passes = passes.flipped();
    }
    output[i * 4] = passes.front[i % 4];
    output[i * 4 + 1] = a[0] ^ b[3];
    let prefer_input = word % 2 == 0;
    let source = longer(input, output, prefer_input);
    let (value, length) = (source[if prefer_input { i / 2 } else { i * 4 }], source.len());
    output[i * 4 + 2] = value;
    output[i * 4 + 3] = length as u32;
}
