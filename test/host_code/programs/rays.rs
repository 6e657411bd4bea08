//! This only has to compile. test/values/test_ray_queries.py runs ray queries.
#![expect(dead_code)]

#[path = "rays.wgsl.rs"]
mod shader;

use shader::pipelines::main::{Pipeline, Resources};

fn bind(pipeline: &Pipeline, scene: &wgpu::Tlas) {
    let others = [scene, scene];
    let _groups = pipeline.bind_groups(&Resources { scene, others });
}
