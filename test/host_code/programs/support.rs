use wgpu::util::DeviceExt;
use wgpu::TextureUsages as Usages;

pub struct Gpu {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
}

impl Gpu {
    pub fn open(descriptor: &wgpu::DeviceDescriptor) -> Self {
        let adapter = pollster::block_on(wgpu::Instance::default().request_adapter(&Default::default())).unwrap();
        let (device, queue) = pollster::block_on(adapter.request_device(descriptor)).unwrap();
        Self { device, queue }
    }

    pub fn dispatch(&self, prepare: impl FnOnce(&mut wgpu::ComputePass)) {
        let mut encoder = self.device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_compute_pass(&Default::default());
        prepare(&mut pass);
        pass.dispatch_workgroups(1, 1, 1);
        drop(pass);
        self.queue.submit([encoder.finish()]);
    }

    /// A view of one texel.
    pub fn texel(&self, format: wgpu::TextureFormat, bytes: &[u8]) -> wgpu::TextureView {
        let descriptor = wgpu::TextureDescriptor {
            label: None,
            size: Default::default(),
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: Usages::TEXTURE_BINDING | Usages::RENDER_ATTACHMENT | Usages::COPY_SRC,
            view_formats: &[],
            texture_binding_view_dimension: None,
        };
        let texture = self
            .device
            .create_texture_with_data(&self.queue, &descriptor, Default::default(), bytes);
        texture.create_view(&Default::default())
    }
}
