//! Images, samplers and uniform buffers that are kept in structs, captured, and chosen at run time.
// rustc: -Cllvm-args=--no-spirv-val
#![cfg_attr(target_arch = "spirv", no_std)]
use spirv_std::image::Image2d;
use spirv_std::{glam::*, spirv, Sampler};

#[repr(C)]
pub struct Tint {
    color: Vec4,
}

struct Material<'a> {
    image: &'a Image2d,
    tint: &'a Tint,
}

#[spirv(fragment)]
pub fn main_fs(
    uv: Vec2,
    #[spirv(flat)] which: u32,
    #[spirv(descriptor_set = 0, binding = 0)] grass: &Image2d,
    #[spirv(descriptor_set = 0, binding = 1)] rock: &Image2d,
    #[spirv(descriptor_set = 0, binding = 2)] sampler: &Sampler,
    #[spirv(uniform, descriptor_set = 0, binding = 3)] day: &Tint,
    #[spirv(uniform, descriptor_set = 0, binding = 4)] night: &Tint,
    color: &mut Vec4,
) {
    let material = match which {
        0 => Material {
            image: grass,
            tint: day,
        },
        1 => Material { image: rock, tint: day },
        _ => Material {
            image: rock,
            tint: night,
        },
    };
    let shade = |offset: f32| material.image.sample(*sampler, uv + offset) * material.tint.color;
    *color = shade(0.0).lerp(shade(0.01), 0.5);
}
