//! Tiles a texture at an angle, and fades one colour channel from left to right.
#![no_std]

use spirv_std::glam::{vec2, Mat2, Vec2, Vec4};
use spirv_std::image::Image2d;
use spirv_std::{spirv, Sampler};

#[repr(C)]
pub struct Frame {
    angle: f32,
    zoom: f32,
    channel: u32,
}

struct Material<'a> {
    image: &'a Image2d,
    sampler: &'a Sampler,
}

impl Material<'_> {
    fn at(&self, uv: Vec2) -> Vec4 {
        self.image.sample(*self.sampler, uv)
    }
}

fn fade(color: Vec4, channel: usize, by: f32) -> Vec4 {
    let channels = [Vec4::X, Vec4::Y, Vec4::Z];
    color - color * channels[channel] * by
}

/// One triangle that covers the screen. `uv` runs from (0, 0) at the top left to (1, 1).
#[spirv(vertex)]
pub fn main_vs(#[spirv(vertex_index)] index: u32, #[spirv(position)] position: &mut Vec4, uv: &mut Vec2) {
    *uv = vec2((index & 1) as f32, (index >> 1) as f32) * 2.0;
    *position = Vec4::new(uv.x * 2.0 - 1.0, 1.0 - uv.y * 2.0, 0.0, 1.0);
}

#[spirv(fragment)]
pub fn main_fs(
    uv: Vec2,
    #[spirv(push_constant)] frame: &Frame,
    #[spirv(descriptor_set = 0, binding = 0)] image: &Image2d,
    #[spirv(descriptor_set = 0, binding = 1)] sampler: &Sampler,
    color: &mut Vec4,
) {
    let material = Material { image, sampler };
    let texel = material.at(Mat2::from_angle(frame.angle) * (uv - 0.5) * frame.zoom);
    *color = fade(texel, frame.channel as usize, uv.x);
}
