use std::borrow::Borrow;
use std::marker::PhantomData;
use std::num::NonZeroU64;

/// How a value lies in a buffer.
pub trait Layout {
    type Value: Borrow<Self::Borrowed>;
    /// A slice for a runtime array, and otherwise the value.
    type Borrowed: ?Sized;

    /// In bytes, up to the end of the last scalar, or to the start of the runtime array that a value ends in.
    const SIZE: usize;
    /// The stride of that runtime array, or 0 if there is none.
    const TAIL_STRIDE: usize = 0;

    /// How many elements that runtime array has.
    fn tail_len(_value: &Self::Borrowed) -> usize {
        0
    }
    /// Leaves the gaps alone. Panics if `bytes` is too short.
    fn write(value: &Self::Borrowed, bytes: &mut [u8]);
    /// A runtime array has as many elements as `bytes` has room for. Panics if it is too short for the rest.
    fn read(bytes: &[u8]) -> Self::Value;
}

macro_rules! scalar_layouts {
    ($($layout:ty: $value:ty as $stored:ty, $store:expr, $load:expr;)*) => {$(
        impl Layout for $layout {
            type Value = $value;
            type Borrowed = $value;
            const SIZE: usize = size_of::<$stored>();

            fn write(value: &$value, bytes: &mut [u8]) {
                bytes[..Self::SIZE].copy_from_slice(&<$stored>::to_le_bytes($store(*value)));
            }
            fn read(bytes: &[u8]) -> $value {
                $load(<$stored>::from_le_bytes(*bytes.first_chunk().expect("the buffer is too short")))
            }
        }
    )*};
    ($($plain:ty)*) => {
        scalar_layouts!($($plain: $plain as $plain, std::convert::identity, std::convert::identity;)*);
    };
}

/// A 16-bit float, whose value is an `f32`.
pub struct Half;

scalar_layouts!(u8 i8 u16 i16 u32 i32 u64 i64 f32 f64);
scalar_layouts! {
    bool: bool as u8, u8::from, is_true;
    Half: f32 as u16, f32_to_half, half_to_f32;
}

fn is_true(byte: u8) -> bool {
    byte != 0
}

fn power_of_two(exponent: i32) -> f32 {
    f32::from_bits(((exponent + 127) as u32) << 23)
}

fn half_to_f32(bits: u16) -> f32 {
    let (exponent, fraction) = ((bits >> 10) & 31, bits & 1023);
    let magnitude = match (exponent, fraction) {
        (31, 0) => f32::INFINITY,
        (31, _) => f32::NAN,
        (0, _) => f32::from(fraction) * power_of_two(-24),
        _ => f32::from(1024 + fraction) * power_of_two(i32::from(exponent) - 25),
    };
    f32::from_bits(magnitude.to_bits() | (u32::from(bits & 0x8000) << 16))
}

/// Rounds to nearest, and ties to even.
fn f32_to_half(value: f32) -> u16 {
    if value.is_nan() {
        return 0x7e00;
    }
    let magnitude = value.abs().min(65536.0);
    let exponent = ((magnitude.to_bits() >> 23) as i32 - 127).max(-14);
    let steps = (magnitude * power_of_two(10 - exponent)).round_ties_even() as i32;
    (u16::from(value.is_sign_negative()) << 15) | ((exponent + 14) * 1024 + steps) as u16
}

/// A vector, a matrix or an array: `COUNT` parts, `STRIDE` bytes apart.
pub struct Array<Part, const STRIDE: usize, const COUNT: usize>(PhantomData<Part>);

impl<Part: Layout, const STRIDE: usize, const COUNT: usize> Layout for Array<Part, STRIDE, COUNT> {
    type Value = [Part::Value; COUNT];
    type Borrowed = Self::Value;
    const SIZE: usize = (COUNT - 1) * STRIDE + Part::SIZE;

    fn write(value: &Self::Value, bytes: &mut [u8]) {
        RuntimeArray::<Part, STRIDE>::write(value, bytes);
    }
    fn read(bytes: &[u8]) -> Self::Value {
        std::array::from_fn(|index| Part::read(&bytes[index * STRIDE..]))
    }
}

/// An [`Array`] that is too large for the stack.
pub struct BoxedArray<Part, const STRIDE: usize, const COUNT: usize>(PhantomData<Part>);

impl<Part: Layout, const STRIDE: usize, const COUNT: usize> Layout for BoxedArray<Part, STRIDE, COUNT> {
    type Value = Box<Self::Borrowed>;
    type Borrowed = [Part::Value; COUNT];
    const SIZE: usize = Array::<Part, STRIDE, COUNT>::SIZE;

    fn write(value: &Self::Borrowed, bytes: &mut [u8]) {
        Array::<Part, STRIDE, COUNT>::write(value, bytes);
    }
    fn read(bytes: &[u8]) -> Self::Value {
        let parts: Box<[_]> = (0..COUNT).map(|index| Part::read(&bytes[index * STRIDE..])).collect();
        parts.try_into().unwrap_or_else(|_| unreachable!())
    }
}

/// An array whose length is that of the buffer.
pub struct RuntimeArray<Part, const STRIDE: usize>(PhantomData<Part>);

impl<Part: Layout, const STRIDE: usize> Layout for RuntimeArray<Part, STRIDE> {
    type Value = Vec<Part::Value>;
    type Borrowed = [Part::Value];
    const SIZE: usize = 0;
    const TAIL_STRIDE: usize = STRIDE;

    fn tail_len(value: &[Part::Value]) -> usize {
        value.len()
    }
    fn write(value: &[Part::Value], bytes: &mut [u8]) {
        for (index, part) in value.iter().enumerate() {
            Part::write(part.borrow(), &mut bytes[index * STRIDE..]);
        }
    }
    fn read(bytes: &[u8]) -> Self::Value {
        (0..bytes.len() / STRIDE)
            .map(|index| Part::read(&bytes[index * STRIDE..]))
            .collect()
    }
}

/// The value that has only zero bytes.
pub fn zero<L: Layout>() -> L::Value {
    L::read(&vec![0; L::SIZE])
}

/// For a buffer that can be bound and copied, and can hold vertices.
pub const USUAL_USAGE: wgpu::BufferUsages = wgpu::BufferUsages::UNIFORM
    .union(wgpu::BufferUsages::STORAGE)
    .union(wgpu::BufferUsages::VERTEX)
    .union(wgpu::BufferUsages::COPY_SRC)
    .union(wgpu::BufferUsages::COPY_DST);

pub fn zeroed_buffer(device: &wgpu::Device, size: u64, usage: wgpu::BufferUsages) -> wgpu::Buffer {
    device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size,
        usage,
        mapped_at_creation: false,
    })
}

/// Waits until the callback that `start` is given has been called, and returns its argument.
#[cfg(not(target_arch = "wasm32"))]
pub fn wait_for<T: Send + 'static>(device: &wgpu::Device, start: impl FnOnce(Box<dyn FnOnce(T) + Send>)) -> Option<T> {
    let (sender, receiver) = std::sync::mpsc::channel();
    start(Box::new(move |value| drop(sender.send(value))));
    device.poll(wgpu::PollType::wait_indefinitely()).ok()?;
    receiver.recv().ok()
}

/// A buffer, or a range of one, with the layout `L`. WebGPU binds no less than `MIN_SIZE` bytes of it.
pub struct Buffer<L, const MIN_SIZE: usize> {
    buffer: wgpu::Buffer,
    offset: u64,
    size: u64,
    layout: PhantomData<fn() -> L>,
}

impl<L, const MIN_SIZE: usize> Clone for Buffer<L, MIN_SIZE> {
    fn clone(&self) -> Self {
        Self {
            buffer: self.buffer.clone(),
            ..*self
        }
    }
}

impl<L, const MIN_SIZE: usize> std::fmt::Debug for Buffer<L, MIN_SIZE> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.buffer.fmt(formatter)
    }
}

impl<L: Layout, const MIN_SIZE: usize> Buffer<L, MIN_SIZE> {
    /// How many elements the shader finds in the runtime array of a buffer of `size` bytes.
    pub fn tail_len_in(size: usize) -> usize {
        size.saturating_sub(L::SIZE).checked_div(L::TAIL_STRIDE).unwrap_or(0)
    }

    /// The bytes of a buffer whose runtime array has `len` elements. Panics if WebGPU can bind none such.
    pub fn size_for(len: usize) -> usize {
        let size = (L::SIZE + len * L::TAIL_STRIDE).max(MIN_SIZE).next_multiple_of(4);
        let seen = Self::tail_len_in(size);
        assert!(
            seen == len,
            "WebGPU cannot bind {len} elements: the shader would see {seen}"
        );
        size
    }

    /// The bytes of `value`, with zeros in the gaps and up to a size that WebGPU can bind.
    pub fn encode(value: &L::Borrowed) -> Vec<u8> {
        let mut bytes = vec![0; Self::size_for(L::tail_len(value))];
        L::write(value, &mut bytes);
        bytes
    }

    /// Panics if `bytes` is too short.
    pub fn decode(bytes: &[u8]) -> L::Value {
        L::read(bytes)
    }

    /// A new buffer that holds `value`, with [`USUAL_USAGE`].
    pub fn new(device: &wgpu::Device, value: &L::Borrowed) -> Self {
        Self::with_usage(device, value, USUAL_USAGE)
    }

    /// The same, but all zeros, with `len` elements in its runtime array.
    pub fn zeroed(device: &wgpu::Device, len: usize) -> Self {
        let size = Self::size_for(len) as u64;
        Self::wrap(zeroed_buffer(device, size, USUAL_USAGE), 0..size)
    }

    /// A new buffer that holds `value`, with exactly this `usage`.
    pub fn with_usage(device: &wgpu::Device, value: &L::Borrowed, usage: wgpu::BufferUsages) -> Self {
        use wgpu::util::{BufferInitDescriptor, DeviceExt};
        let (label, contents) = (None, &Self::encode(value));
        let buffer = device.create_buffer_init(&BufferInitDescriptor { label, contents, usage });
        Self::wrap(buffer, 0..contents.len() as u64)
    }

    /// Takes a range of a buffer of yours to have this layout.
    pub fn wrap(buffer: wgpu::Buffer, range: std::ops::Range<u64>) -> Self {
        Self {
            buffer,
            offset: range.start,
            size: range.end - range.start,
            layout: PhantomData,
        }
    }

    pub fn buffer(&self) -> &wgpu::Buffer {
        &self.buffer
    }

    /// The number of elements in the runtime array.
    pub fn tail_len(&self) -> usize {
        Self::tail_len_in(self.size as usize)
    }

    pub fn slice(&self) -> wgpu::BufferSlice<'_> {
        self.buffer.slice(self.offset..self.offset + self.size)
    }

    pub fn binding(&self) -> wgpu::BufferBinding<'_> {
        wgpu::BufferBinding {
            buffer: &self.buffer,
            offset: self.offset,
            size: NonZeroU64::new(self.size),
        }
    }

    /// Replaces the contents for all work that is submitted from now on. Panics if a runtime array changes its length.
    pub fn write(&self, queue: &wgpu::Queue, value: &L::Borrowed) {
        let (len, own) = (L::tail_len(value), self.tail_len());
        assert!(len == own, "the buffer has {own} elements, not {len}");
        let bytes = Self::encode(value);
        assert!(
            bytes.len() as u64 <= self.size,
            "the value does not fit in {} bytes",
            self.size
        );
        queue.write_buffer(&self.buffer, self.offset, &bytes);
    }

    /// Hands `receive` the contents after all work that has been submitted. Outside a browser, poll the device for that.
    pub fn read_then(
        &self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        receive: impl FnOnce(Result<L::Value, wgpu::BufferAsyncError>) + Send + 'static,
    ) {
        wgpu::util::DownloadBuffer::read_buffer(device, queue, &self.slice(), |bytes| {
            receive(bytes.map(|bytes| L::read(&bytes)));
        });
    }

    /// Waits for all work that has been submitted, and returns the contents.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn read(&self, device: &wgpu::Device, queue: &wgpu::Queue) -> Result<L::Value, wgpu::BufferAsyncError>
    where
        L::Value: Send + 'static,
    {
        wait_for(device, |receive| self.read_then(device, queue, receive)).unwrap_or(Err(wgpu::BufferAsyncError))
    }
}

/// A combined image sampler.
#[derive(Clone, Copy, Debug)]
pub struct Sampled<'a> {
    pub texture: &'a wgpu::TextureView,
    pub sampler: &'a wgpu::Sampler,
}

/// A combined image sampler that compares depths.
#[derive(Clone, Copy, Debug)]
pub struct Compared<'a> {
    pub texture: &'a wgpu::TextureView,
    pub comparison_sampler: &'a wgpu::Sampler,
}

/// A combined image sampler that both samples and compares, which takes two samplers in WebGPU.
#[derive(Clone, Copy, Debug)]
pub struct SampledAndCompared<'a> {
    pub texture: &'a wgpu::TextureView,
    pub sampler: &'a wgpu::Sampler,
    pub comparison_sampler: &'a wgpu::Sampler,
}

/// A sampler that both samples and compares.
#[derive(Clone, Copy, Debug)]
pub struct Samplers<'a> {
    pub sampler: &'a wgpu::Sampler,
    pub comparison_sampler: &'a wgpu::Sampler,
}

/// What a render pipeline needs beside its shaders.
#[derive(Clone, Debug, Default)]
pub struct RenderState<'a> {
    /// By default, the one buffer of the pipeline's `Vertices`.
    pub vertex_buffers: Option<&'a [Option<wgpu::VertexBufferLayout<'a>>]>,
    pub primitive: wgpu::PrimitiveState,
    pub depth_stencil: Option<wgpu::DepthStencilState>,
    pub multisample: wgpu::MultisampleState,
    pub multiview_mask: Option<std::num::NonZeroU32>,
    pub cache: Option<&'a wgpu::PipelineCache>,
}

/// An entry of a bind group layout. `count` is 0 unless it is a binding array.
pub fn entry(
    binding: u32,
    visibility: wgpu::ShaderStages,
    ty: wgpu::BindingType,
    count: u32,
) -> wgpu::BindGroupLayoutEntry {
    wgpu::BindGroupLayoutEntry {
        binding,
        visibility,
        ty,
        count: std::num::NonZeroU32::new(count),
    }
}

pub fn buffer_type(ty: wgpu::BufferBindingType, min_binding_size: u64) -> wgpu::BindingType {
    wgpu::BindingType::Buffer {
        ty,
        has_dynamic_offset: false,
        min_binding_size: NonZeroU64::new(min_binding_size),
    }
}

/// The entry points of a render pipeline, and what they take.
pub struct RenderShape {
    pub vertex: &'static str,
    pub fragment: Option<&'static str>,
    pub vertex_buffers: &'static [Option<wgpu::VertexBufferLayout<'static>>],
    pub draws_points: bool,
}

/// The layouts of a pipeline, on a device.
#[derive(Clone, Debug)]
pub struct Layouts {
    pub device: wgpu::Device,
    pub pipeline: wgpu::PipelineLayout,
    pub groups: Vec<wgpu::BindGroupLayout>,
    label: &'static str,
}

impl Layouts {
    pub fn new(
        device: &wgpu::Device,
        name: &'static str,
        groups: &[&[wgpu::BindGroupLayoutEntry]],
        immediate_size: u32,
    ) -> Self {
        let label = Some(name);
        let group = |&entries| device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label, entries });
        let groups: Vec<_> = groups.iter().map(group).collect();
        let pipeline = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label,
            bind_group_layouts: &groups.iter().map(Some).collect::<Vec<_>>(),
            immediate_size,
        });
        Self {
            device: device.clone(),
            pipeline,
            groups,
            label: name,
        }
    }

    /// `resources` has a binding number with each resource.
    pub fn bind_group(&self, index: usize, resources: &[(u32, wgpu::BindingResource)]) -> wgpu::BindGroup {
        let entry = |(binding, resource)| wgpu::BindGroupEntry { binding, resource };
        self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some(self.label),
            layout: &self.groups[index],
            entries: &resources.iter().cloned().map(entry).collect::<Vec<_>>(),
        })
    }

    pub fn compute_pipeline(
        &self,
        module: &wgpu::ShaderModule,
        entry_point: &str,
        constants: &[(&str, f64)],
    ) -> wgpu::ComputePipeline {
        self.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: Some(self.label),
            layout: Some(&self.pipeline),
            module,
            entry_point: Some(entry_point),
            compilation_options: compilation_options(constants),
            cache: None,
        })
    }

    pub fn render_pipeline(
        &self,
        module: &wgpu::ShaderModule,
        shape: &RenderShape,
        constants: &[(&str, f64)],
        targets: &[Option<wgpu::ColorTargetState>],
        state: RenderState,
    ) -> wgpu::RenderPipeline {
        assert!(
            shape.draws_points || state.primitive.topology != wgpu::PrimitiveTopology::PointList,
            "the pipeline {} sets the size of points, which WebGPU draws as one pixel",
            self.label
        );
        self.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(self.label),
            layout: Some(&self.pipeline),
            vertex: wgpu::VertexState {
                module,
                entry_point: Some(shape.vertex),
                compilation_options: compilation_options(constants),
                buffers: state.vertex_buffers.unwrap_or(shape.vertex_buffers),
            },
            fragment: shape.fragment.map(|name| wgpu::FragmentState {
                module,
                entry_point: Some(name),
                compilation_options: compilation_options(constants),
                targets,
            }),
            primitive: state.primitive,
            depth_stencil: state.depth_stencil,
            multisample: state.multisample,
            multiview_mask: state.multiview_mask,
            cache: state.cache,
        })
    }
}

fn compilation_options<'a>(constants: &'a [(&'a str, f64)]) -> wgpu::PipelineCompilationOptions<'a> {
    wgpu::PipelineCompilationOptions {
        constants,
        ..Default::default()
    }
}

/// The `constants` of a stage: those of `overrides` that have a value.
pub fn constants(overrides: &[(&'static str, Option<f64>)]) -> Vec<(&'static str, f64)> {
    overrides
        .iter()
        .filter_map(|&(key, value)| Some((key, value?)))
        .collect()
}
