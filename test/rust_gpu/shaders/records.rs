//! Slices of structs: searched, borrowed element by element, and changed through references that are chosen late.
// rustc: -Cllvm-args=--no-spirv-val
#![cfg_attr(target_arch = "spirv", no_std)]
use spirv_std::{glam::*, spirv};

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Item {
    key: u32,
    weights: [u32; 3],
}

#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct Tally {
    count: u32,
    sum: u32,
}

#[repr(C)]
pub struct Report {
    light: Tally,
    heavy: Tally,
}

struct Catalog<'a> {
    items: &'a [Item],
}

impl<'a> Catalog<'a> {
    fn nearest(&self, key: u32) -> &'a Item {
        let mut best = &self.items[0];
        for k in 1..self.items.len() {
            let item = &self.items[k];
            if item.key.abs_diff(key) < best.key.abs_diff(key) {
                best = item;
            }
        }
        best
    }
}

impl Report {
    fn tally_for(&mut self, weight: u32) -> &mut Tally {
        if weight < 128 {
            &mut self.light
        } else {
            &mut self.heavy
        }
    }
}

#[spirv(compute(threads(16)))]
pub fn main_cs(
    #[spirv(global_invocation_id)] id: UVec3,
    #[spirv(storage_buffer, descriptor_set = 0, binding = 0)] items: &[Item],
    #[spirv(storage_buffer, descriptor_set = 0, binding = 1)] reports: &mut [Report],
) {
    let item = Catalog { items }.nearest(id.x << 26);
    let report = &mut reports[id.x as usize];
    report.heavy = Tally {
        count: id.x,
        ..Tally::default()
    };
    for k in 0..item.weights.len() {
        let weight = item.weights[k] % 256;
        let Tally { count, sum } = report.tally_for(weight);
        *count += 1;
        *sum += weight;
    }
}

#[cfg(not(target_arch = "spirv"))]
pub fn oracle(id: UVec3, input: &[u32], output: &mut [u32]) {
    unsafe { main_cs(id, input.align_to().1, output.align_to_mut().1) }
}
