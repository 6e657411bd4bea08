//! Enums with data, matched by reference and changed in place.
// features: Int8
// rustc: -Cllvm-args=--no-spirv-val
#![cfg_attr(target_arch = "spirv", no_std)]
use spirv_std::{glam::*, spirv};

#[derive(Clone, Copy)]
enum Shape {
    Square { side: u32 },
    Circle { radius: u32 },
    Point,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Light {
    Red,
    Amber,
    Green,
}

impl Shape {
    fn new(word: u32) -> Self {
        match word % 5 {
            0 | 1 => Self::Square { side: word >> 3 & 63 },
            2 | 3 => Self::Circle {
                radius: word >> 10 & 63,
            },
            _ => Self::Point,
        }
    }

    fn area(&self) -> u32 {
        match self {
            Self::Square { side } => side * side,
            Self::Circle { radius } => radius * radius * 22 / 7,
            Self::Point => 0,
        }
    }

    fn grow(&mut self, by: u32) {
        match self {
            Self::Square { side: length } | Self::Circle { radius: length } => *length += by,
            Self::Point => *self = Self::Square { side: by },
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
    let mut shape = Shape::new(input[i]);
    output[i * 4] = shape.area();
    shape.grow(i as u32);
    output[i * 4 + 1] = shape.area() + matches!(shape, Shape::Square { side: 0..=20 }) as u32;
    let mut best: Option<u32> = None;
    let mut light = Light::Red;
    for k in 0..i {
        let area = Shape::new(input[k]).area();
        if best.is_none_or(|best| area > best >> 8) {
            best = Some(area << 8 | k as u32);
        }
        light = match (light, area % 2 == 0) {
            (Light::Red, true) => Light::Green,
            (Light::Green, false) => Light::Amber,
            (Light::Amber, _) => Light::Red,
            (same, _) => same,
        };
    }
    output[i * 4 + 2] = light as u32;
    let Some(best) = best else { return };
    output[i * 4 + 3] = best;
}
