//! Builds an acceleration structure with one instance of a list of triangles.

use serde_json::Value;
use wgpu::{AccelerationStructureFlags, AccelerationStructureUpdateMode};

use crate::json::Json;

const VERTEX_BYTES: u64 = 12;

pub fn build(device: &wgpu::Device, queue: &wgpu::Queue, vertices: &wgpu::Buffer, scene: &Value) -> wgpu::Tlas {
    let size = wgpu::BlasTriangleGeometrySizeDescriptor {
        vertex_format: wgpu::VertexFormat::Float32x3,
        vertex_count: (vertices.size() / VERTEX_BYTES) as u32,
        index_format: None,
        index_count: None,
        flags: wgpu::AccelerationStructureGeometryFlags::NO_DUPLICATE_ANY_HIT_INVOCATION,
    };
    let blas = device.create_blas(
        &wgpu::CreateBlasDescriptor {
            label: None,
            flags: AccelerationStructureFlags::empty(),
            update_mode: AccelerationStructureUpdateMode::Build,
        },
        wgpu::BlasGeometrySizeDescriptors::Triangles {
            descriptors: vec![size.clone()],
        },
    );
    let mut tlas = device.create_tlas(&wgpu::CreateTlasDescriptor {
        label: None,
        max_instances: 1,
        flags: AccelerationStructureFlags::empty(),
        update_mode: AccelerationStructureUpdateMode::Build,
    });
    let transform = std::array::from_fn(|index| scene["transform"][index].as_f64().unwrap_or_default() as f32);
    let mut instance = wgpu::TlasInstance::from_blas_transformed(&blas, transform);
    instance.custom_data = scene["customIndex"].number();
    tlas[0] = Some(instance);

    let triangles = wgpu::BlasTriangleGeometry {
        size: &size,
        vertex_buffer: vertices,
        first_vertex: 0,
        vertex_stride: VERTEX_BYTES,
        index_buffer: None,
        first_index: None,
        transform_buffer: None,
        transform_buffer_offset: None,
    };
    let entry = wgpu::BlasBuildEntry {
        blas: &blas,
        geometry: wgpu::BlasGeometries::TriangleGeometries(vec![triangles]),
    };
    let mut encoder = device.create_command_encoder(&Default::default());
    encoder.build_acceleration_structures([&entry], [&tlas]);
    queue.submit([encoder.finish()]);
    tlas
}
