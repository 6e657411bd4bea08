//! A small ray marcher: generic scenes that borrow their parts, operators, derives, and a shared random generator.
// compare: f32
// rustc: -Cllvm-args=--no-spirv-val
#![cfg_attr(target_arch = "spirv", no_std)]
use spirv_std::{glam::*, spirv};

#[derive(Clone, Copy, Default, PartialEq)]
struct Hit {
    distance: f32,
    material: u32,
}

impl core::ops::BitOr for Hit {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        if self.distance <= other.distance {
            self
        } else {
            other
        }
    }
}

trait Field {
    fn at(&self, point: Vec3) -> Hit;
}

struct Ball<'a> {
    center: &'a Vec3,
    radius: f32,
}

impl Field for Ball<'_> {
    fn at(&self, point: Vec3) -> Hit {
        Hit {
            distance: point.distance(*self.center) - self.radius,
            material: 1,
        }
    }
}

struct Custom<F>(F);

impl<F: Fn(Vec3) -> f32> Field for Custom<F> {
    fn at(&self, point: Vec3) -> Hit {
        Hit {
            distance: self.0(point),
            material: 2,
        }
    }
}

impl<A: Field, B: Field> Field for (&A, &B) {
    fn at(&self, point: Vec3) -> Hit {
        self.0.at(point) | self.1.at(point)
    }
}

struct Random<'a>(&'a mut u32);

impl Random<'_> {
    fn next(&mut self) -> f32 {
        *self.0 = self.0.wrapping_mul(747796405).wrapping_add(2891336453);
        (*self.0 >> 24) as f32 / 256.0
    }
}

#[spirv(compute(threads(16)))]
pub fn main_cs(
    #[spirv(global_invocation_id)] id: UVec3,
    #[spirv(storage_buffer, descriptor_set = 0, binding = 0)] input: &[u32],
    #[spirv(storage_buffer, descriptor_set = 0, binding = 1)] output: &mut [u32],
) {
    let i = id.x as usize;
    let mut seed = input[i];
    let mut random = Random(&mut seed);
    let centers = [vec3(0.0, 0.0, 3.0), vec3(1.0, random.next(), 2.0)];
    let (axis, height) = (i % 3, 4.0 + random.next());
    let (ball, wall) = (
        Ball {
            center: &centers[i % 2],
            radius: 0.5,
        },
        Custom(|point: Vec3| height - point[axis]),
    );
    let scene = (&ball, &wall);
    let direction = vec3(random.next(), random.next(), 1.0).normalize();
    let (point, hit) = (0..6).fold((Vec3::ZERO, Hit::default()), |(point, _), _| {
        let hit = scene.at(point);
        (point + direction * hit.distance, hit)
    });
    output[i * 4] = point.length().to_bits();
    output[i * 4 + 1] = (hit.material as f32).to_bits();
    output[i * 4 + 2] = (u32::from(hit != Hit::default()) as f32).to_bits();
    output[i * 4 + 3] = ((seed >> 20) as f32).to_bits();
}
