/// The buffer that shaders write their panics and messages to.
#[derive(Clone, Debug)]
pub struct LogBuffer {
    buffer: wgpu::Buffer,
}

/// Why a log could not be read.
pub type LogError = Box<dyn std::error::Error + Send + Sync>;

impl LogBuffer {
    /// With room for 1,024 records.
    pub fn new(device: &wgpu::Device) -> Self {
        Self::with_capacity(device, 1024)
    }

    /// With room for `records`, beside one for each place that logs.
    pub fn with_capacity(device: &wgpu::Device, records: u64) -> Self {
        use wgpu::BufferUsages as Usages;
        let usage = Usages::STORAGE | Usages::COPY_SRC | Usages::COPY_DST;
        let buffer = runtime::zeroed_buffer(device, LOG_TABLE.size_for(records.max(1)), usage);
        Self { buffer }
    }

    pub fn buffer(&self) -> &wgpu::Buffer {
        &self.buffer
    }

    pub fn binding(&self) -> wgpu::BufferBinding<'_> {
        self.buffer.as_entire_buffer_binding()
    }

    /// Hands `receive` what the work that has been submitted logs. The buffer is then empty for the next. Outside a
    /// browser, poll the device for that.
    pub fn read_then(
        &self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        receive: impl FnOnce(Result<log::Log, LogError>) + Send + 'static,
    ) {
        wgpu::util::DownloadBuffer::read_buffer(device, queue, &self.buffer.slice(..), |bytes| {
            receive(
                bytes
                    .map_err(LogError::from)
                    .and_then(|bytes| Ok(log::decode(&LOG_TABLE, &bytes)?)),
            );
        });
        let mut encoder = device.create_command_encoder(&Default::default());
        encoder.clear_buffer(&self.buffer, 0, None);
        queue.submit([encoder.finish()]);
    }

    /// As [`Self::read_then`], but waits.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn read(&self, device: &wgpu::Device, queue: &wgpu::Queue) -> Result<log::Log, LogError> {
        runtime::wait_for(device, |receive| self.read_then(device, queue, receive)).ok_or(wgpu::BufferAsyncError)?
    }

    /// As [`Self::read`], and prints it to standard error.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn print(&self, device: &wgpu::Device, queue: &wgpu::Queue) -> Result<log::Log, LogError> {
        self.read(device, queue).inspect(|log| eprint!("{log}"))
    }
}
