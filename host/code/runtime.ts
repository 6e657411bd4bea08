/** How a `T` lies in a buffer. */
export interface Layout<T> {
  /** In bytes, up to the end of the last scalar, or to the start of the runtime array that a `T` ends in. */
  readonly size: number;
  /** That runtime array, if there is one. */
  readonly tail?: { readonly stride: number; length(value: T): number } | undefined;
  write(view: DataView, at: number, value: T): void;
  /** A runtime array has as many elements as `view` has room for. */
  read(view: DataView, at: number): T;
}

// In lower case, so that no struct of a shader hides them. A matrix is a vector of its columns.
export type vec2<T> = readonly [T, T];
export type vec3<T> = readonly [T, T, T];
export type vec4<T> = readonly [T, T, T, T];

function roundUp(value: number, multiple: number): number {
  return Math.ceil(value / multiple) * multiple;
}

function scalar<T>(size: number, read: Layout<T>["read"], write: Layout<T>["write"]): Layout<T> {
  return { size, read, write };
}

/** A DataView would wrap or truncate a value that does not fit. */
function integer<T>(size: number, read: Layout<T>["read"], write: Layout<T>["write"]): Layout<T> {
  return scalar(size, read, (view, at, value) => {
    write(view, at, value);
    if (read(view, at) !== value) throw new RangeError(`${value} does not fit in the integer at byte ${at}`);
  });
}

function halfToNumber(bits: number): number {
  const exponent = (bits >> 10) & 31;
  const fraction = bits & 1023;
  const sign = bits & 0x8000 ? -1 : 1;
  if (exponent === 31) return fraction ? NaN : sign * Infinity;
  return sign * (exponent ? 1024 + fraction : fraction) * 2 ** (Math.max(exponent, 1) - 25);
}

/** Rounds to nearest, and ties to even. */
function numberToHalf(value: number): number {
  if (Number.isNaN(value)) return 0x7e00;
  const sign = value < 0 || Object.is(value, -0) ? 0x8000 : 0;
  const magnitude = Math.min(Math.abs(value), 65536);
  const exponent = Math.max(Math.floor(Math.log2(magnitude)), -14);
  const steps = magnitude * 2 ** (10 - exponent);
  const rounded = steps % 2 === 0.5 ? Math.floor(steps) : Math.round(steps);
  return sign | ((exponent + 14) * 1024 + rounded);
}

// biome-ignore format: one scalar to a line
const scalars = {
  bool: scalar(1, (view, at) => view.getUint8(at) !== 0, (view, at, x) => view.setUint8(at, x ? 1 : 0)),
  u8: integer(1, (view, at) => view.getUint8(at), (view, at, x) => view.setUint8(at, x)),
  i8: integer(1, (view, at) => view.getInt8(at), (view, at, x) => view.setInt8(at, x)),
  u16: integer(2, (view, at) => view.getUint16(at, true), (view, at, x) => view.setUint16(at, x, true)),
  i16: integer(2, (view, at) => view.getInt16(at, true), (view, at, x) => view.setInt16(at, x, true)),
  u32: integer(4, (view, at) => view.getUint32(at, true), (view, at, x) => view.setUint32(at, x, true)),
  i32: integer(4, (view, at) => view.getInt32(at, true), (view, at, x) => view.setInt32(at, x, true)),
  u64: integer(8, (view, at) => view.getBigUint64(at, true), (view, at, x) => view.setBigUint64(at, x, true)),
  i64: integer(8, (view, at) => view.getBigInt64(at, true), (view, at, x) => view.setBigInt64(at, x, true)),
  f16: scalar(2, (view, at) => halfToNumber(view.getUint16(at, true)),
    (view, at, x) => view.setUint16(at, numberToHalf(x), true)),
  f32: scalar(4, (view, at) => view.getFloat32(at, true), (view, at, x) => view.setFloat32(at, x, true)),
  f64: scalar(8, (view, at) => view.getFloat64(at, true), (view, at, x) => view.setFloat64(at, x, true)),
};

/** A vector, a matrix or an array. A runtime array has no `count`. */
function repeat<L extends ArrayLike<unknown>>(part: Layout<L[number]>, stride: number, count?: number): Layout<L> {
  return {
    size: count === undefined ? 0 : (count - 1) * stride + part.size,
    tail: count === undefined ? { stride, length: (value) => value.length } : undefined,
    write(view, at, value) {
      if (count !== undefined && value.length !== count) {
        throw new RangeError(`the array at byte ${at} has ${count} elements, not ${value.length}`);
      }
      for (let index = 0; index < value.length; index++) part.write(view, at + index * stride, value[index]);
    },
    read(view, at) {
      const length = count ?? Math.floor((view.byteLength - at) / stride);
      return Array.from({ length }, (_, index) => part.read(view, at + index * stride)) as ArrayLike<unknown> as L;
    },
  };
}

/** `members` has the offset and the layout of each member. */
function struct<T>(members: { [K in keyof T]: readonly [number, Layout<T[K]>] }): Layout<T> {
  const fields = (Object.keys(members) as (keyof T)[]).map((name) => {
    const [offset, layout] = members[name];
    return { name, offset, layout };
  });
  const [tail] = fields.flatMap(({ name, layout: { tail } }) =>
    tail ? [{ stride: tail.stride, length: (value: T) => tail.length(value[name]) }] : [],
  );
  return {
    size: fields.reduce((end, { offset, layout }) => Math.max(end, offset + layout.size), 0),
    tail,
    write(view, at, value) {
      for (const { name, offset, layout } of fields) layout.write(view, at + offset, value[name]);
    },
    read(view, at) {
      const value = {} as T;
      for (const { name, offset, layout } of fields) value[name] = layout.read(view, at + offset);
      return value;
    },
  };
}

/** Of GPUBufferUsage and GPUMapMode, which not every set of declarations has values for. */
const flags = { mapRead: 1, copySource: 4, copyTarget: 8, vertex: 32, uniform: 64, storage: 128 };

/** A range of a buffer, which is also what a bind group takes. */
export interface BufferRange {
  readonly buffer: GPUBuffer;
  readonly offset: number;
  readonly size: number;
}

/** A copy of the bytes after all work that has been submitted. `then` may add commands that follow the copying. */
async function download(device: GPUDevice, range: BufferRange, then?: (encoder: GPUCommandEncoder) => void) {
  const staging = device.createBuffer({ size: range.size, usage: flags.mapRead | flags.copyTarget });
  try {
    const encoder = device.createCommandEncoder();
    encoder.copyBufferToBuffer(range.buffer, range.offset, staging, 0, range.size);
    then?.(encoder);
    device.queue.submit([encoder.finish()]);
    await staging.mapAsync(flags.mapRead);
    return staging.getMappedRange().slice(0);
  } finally {
    staging.destroy();
  }
}

/**
 * What a buffer, or the push constants, hold. `I` names the layout, so that a buffer of other bytes does not compile
 * even if it has the same JavaScript values.
 */
export class BufferType<T, I extends string> {
  readonly id: I;
  readonly layout: Layout<T>;
  /** In bytes, the least that WebGPU binds. */
  readonly minSize: number;

  constructor(id: I, layout: Layout<T>, minSize: number) {
    this.id = id;
    this.layout = layout;
    this.minSize = minSize;
  }

  /** How many elements the shader finds in the runtime array of a buffer of `size` bytes. */
  lengthIn(size: number): number {
    return this.layout.tail ? Math.floor((size - this.layout.size) / this.layout.tail.stride) : 0;
  }

  /** The bytes of a buffer whose runtime array has `length` elements. Throws if WebGPU can bind none such. */
  sizeFor(length = 0): number {
    const size = roundUp(Math.max(this.layout.size + length * (this.layout.tail?.stride ?? 0), this.minSize), 4);
    if (this.lengthIn(size) === length) return size;
    throw new RangeError(
      `WebGPU cannot bind ${length} elements of ${this.id}: the shader would see ${this.lengthIn(size)}`,
    );
  }

  /** The bytes of `value`, with zeros in the gaps and up to a size that WebGPU can bind. */
  encode(value: T): ArrayBuffer {
    const bytes = new ArrayBuffer(this.sizeFor(this.layout.tail?.length(value)));
    this.layout.write(new DataView(bytes), 0, value);
    return bytes;
  }

  decode(bytes: ArrayBuffer | ArrayBufferView): T {
    const view = ArrayBuffer.isView(bytes)
      ? new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength)
      : new DataView(bytes);
    return this.layout.read(view, 0);
  }

  /** A new buffer that holds `value`. It can be bound and copied, can hold vertices, and has any further `usage`. */
  create(device: GPUDevice, value: T, usage = 0): TypedBuffer<T, I> {
    const created = this.createZeroed(device, this.layout.tail?.length(value), usage);
    created.write(value);
    return created;
  }

  /** The same, but all zeros, with `length` elements in its runtime array. */
  createZeroed(device: GPUDevice, length = 0, usage = 0): TypedBuffer<T, I> {
    const usual = flags.uniform | flags.storage | flags.vertex | flags.copySource | flags.copyTarget;
    return this.wrap(device, device.createBuffer({ label: this.id, size: this.sizeFor(length), usage: usual | usage }));
  }

  /** Takes a buffer of yours, or a range of one, to hold a `T`. */
  wrap(device: GPUDevice, buffer: GPUBuffer, offset = 0, size = buffer.size - offset): TypedBuffer<T, I> {
    return new TypedBuffer(this, device, { buffer, offset, size });
  }
}

/** A buffer, or a range of one, that holds a `T`. */
export class TypedBuffer<T, I extends string> implements BufferRange {
  readonly type: BufferType<T, I>;
  readonly device: GPUDevice;
  readonly buffer: GPUBuffer;
  readonly offset: number;
  readonly size: number;

  constructor(type: BufferType<T, I>, device: GPUDevice, range: BufferRange) {
    this.type = type;
    this.device = device;
    this.buffer = range.buffer;
    this.offset = range.offset;
    this.size = range.size;
  }

  /** The number of elements in the runtime array. */
  get length(): number {
    return this.type.lengthIn(this.size);
  }

  /** Replaces the contents for all work that is submitted from now on. A runtime array must keep its length. */
  write(value: T): void {
    const length = this.type.layout.tail?.length(value) ?? 0;
    if (length !== this.length) throw new RangeError(`the buffer has ${this.length} elements, not ${length}`);
    const bytes = this.type.encode(value);
    if (bytes.byteLength > this.size) throw new RangeError(`${this.type.id} does not fit in ${this.size} bytes`);
    this.device.queue.writeBuffer(this.buffer, this.offset, bytes);
  }

  /** The contents after all work that has been submitted. */
  async read(): Promise<T> {
    return this.type.decode(await download(this.device, this));
  }
}

/** A combined image sampler. */
export interface Sampled {
  readonly texture: GPUTextureView;
  readonly sampler: GPUSampler;
}

/** A combined image sampler that compares depths. */
export interface Compared {
  readonly texture: GPUTextureView;
  readonly comparisonSampler: GPUSampler;
}

/** A sampler that both samples and compares, which takes two in WebGPU. */
export interface Samplers {
  readonly sampler: GPUSampler;
  readonly comparisonSampler: GPUSampler;
}

/** An array of `N` elements. Above 64, its length is checked only when the program runs. */
export type ArrayOf<T, N extends number, Found extends readonly T[] = readonly []> = Found["length"] extends N
  ? Found
  : Found["length"] extends 64
    ? readonly T[]
    : ArrayOf<T, N, readonly [...Found, T]>;

/** The columns of a matrix that is one list of numbers, as libraries for matrices have it. Columns may be padded. */
export function matrix<C extends 2 | 3 | 4, R extends 2 | 3 | 4>(columns: C, rows: R, numbers: ArrayLike<number>) {
  const step = numbers.length / columns;
  if (step !== rows && step !== 4) throw new RangeError(`${numbers.length} numbers are no ${columns}x${rows} matrix`);
  const column = (_: unknown, index: number) => Array.from({ length: rows }, (_, row) => numbers[index * step + row]);
  return Array.from({ length: columns }, column) as unknown as ArrayOf<ArrayOf<number, R>, C>;
}

function elementOf<T>(list: readonly T[], index: number): T {
  const element = list[index];
  if (element === undefined) throw new RangeError(`the shader uses element ${index} of ${list.length} resources`);
  return element;
}

/** The buffers that a `BufferType` makes. */
export type BufferOf<B> = B extends BufferType<infer T, infer I> ? TypedBuffer<T, I> : never;

/** One bind group of a pipeline, which is filled from the resources `R`. */
export interface GroupShape<R> {
  readonly layout: readonly GPUBindGroupLayoutEntry[];
  /** What to bind, in the order of `layout`. */
  readonly resources: (resources: R) => GPUBindingResource[];
}

type GroupShapes = readonly GroupShape<never>[];
type GroupResources<S> = S extends GroupShape<infer R> ? R : never;
type PipelineResources<G> = G extends readonly [infer F, ...infer R]
  ? GroupResources<F> & PipelineResources<R>
  : unknown;

/** The WGSL, and how to turn the overrides `O` into the `constants` of a stage. */
export interface ShaderFile<O> {
  readonly wgsl: string;
  constants(overrides: Partial<O>): Record<string, number | bigint | boolean | undefined>;
}

/** What the shaders of a pipeline have in common. `P` is the push constants, if they are immediate data. */
export interface PipelineShape<G extends GroupShapes, P> {
  readonly label: string;
  readonly groups: G;
  readonly immediates?: { readonly minSize: number; encode(value: P): ArrayBuffer };
}

/** The part of WebGPU for immediate data, which not every set of declarations has. */
interface ImmediatesEncoder {
  setImmediates(offset: number, data: ArrayBuffer): void;
}

/** A pipeline on a device. `N` is WebGPU's own object. */
export class LoadedPipeline<N extends GPUPipelineBase, G extends GroupShapes, P> {
  readonly device: GPUDevice;
  readonly pipeline: N;
  readonly #shape: PipelineShape<G, P>;

  constructor(device: GPUDevice, pipeline: N, shape: PipelineShape<G, P>) {
    this.device = device;
    this.pipeline = pipeline;
    this.#shape = shape;
  }

  /** Every bind group, from group 0 on. */
  createBindGroups(resources: PipelineResources<G>): GPUBindGroup[] {
    return this.#shape.groups.map((_, index) => this.#createBindGroup(index, resources));
  }

  /** One bind group, for resources that change more often than the others. */
  createBindGroup<K extends number>(index: K, resources: GroupResources<G[K]>): GPUBindGroup {
    return this.#createBindGroup(index, resources);
  }

  #createBindGroup(index: number, resources: unknown): GPUBindGroup {
    const group = this.#shape.groups[index] as GroupShape<unknown>;
    const bound = group.resources(resources);
    return this.device.createBindGroup({
      label: `${this.#shape.label}, group ${index}`,
      layout: this.pipeline.getBindGroupLayout(index),
      entries: group.layout.map(({ binding }, at) => ({ binding, resource: bound[at] as GPUBindingResource })),
    });
  }

  /** Makes `pass` use this pipeline, with `groups` from group 0 on. */
  set(pass: GPUBindingCommandsMixin & { setPipeline(pipeline: N): void }, groups: readonly GPUBindGroup[] = []): void {
    pass.setPipeline(this.pipeline);
    for (const [index, group] of groups.entries()) pass.setBindGroup(index, group);
  }

  /** For push constants that are immediate data. Others are a buffer among the resources. */
  setPushConstants(pass: GPUBindingCommandsMixin, value: P): void {
    const type = this.#shape.immediates;
    if (!type) throw new TypeError(`the pipeline ${this.#shape.label} has no immediate data`);
    (pass as unknown as ImmediatesEncoder).setImmediates(0, type.encode(value));
  }
}

export interface PipelineOptions<O> {
  /** By default, one is compiled from `wgsl`. Pass one to share it among pipelines. */
  module?: GPUShaderModule;
  overrides?: Partial<O>;
}

function commonParts<O, P>(
  device: GPUDevice,
  file: ShaderFile<O>,
  shape: PipelineShape<GroupShapes, P>,
  options: PipelineOptions<O>,
) {
  const descriptor = {
    label: shape.label,
    bindGroupLayouts: shape.groups.map((group) => device.createBindGroupLayout({ entries: [...group.layout] })),
    immediateSize: roundUp(shape.immediates?.minSize ?? 0, 4),
  };
  const constants: Record<string, number> = {};
  for (const [key, value] of Object.entries(file.constants(options.overrides ?? {}))) {
    if (value !== undefined) constants[key] = Number(value);
  }
  const module = options.module ?? device.createShaderModule({ code: file.wgsl });
  return { layout: device.createPipelineLayout(descriptor), stage: { module, constants } };
}

/** The low or the high word of a 64-bit override. */
function wordOf(value: bigint | undefined, shift: number, isSigned: boolean): bigint | undefined {
  return value === undefined ? undefined : (isSigned ? BigInt.asIntN : BigInt.asUintN)(32, value >> BigInt(shift));
}

export interface ComputeShape<G extends GroupShapes, P, B> extends PipelineShape<G, P> {
  readonly entryPoint: string;
  /** With each override at its default. */
  readonly workgroupSize: readonly [number, number, number];
  /** The type of each buffer among the resources. */
  readonly buffers: B;
}

function computePipeline<O, const G extends GroupShapes, B, P = never>(
  file: ShaderFile<O>,
  shape: ComputeShape<G, P, B>,
) {
  return {
    ...shape,
    async create(device: GPUDevice, options: PipelineOptions<O> = {}) {
      const { layout, stage } = commonParts(device, file, shape, options);
      const compute = { ...stage, entryPoint: shape.entryPoint };
      const pipeline = await device.createComputePipelineAsync({ label: shape.label, layout, compute });
      return new LoadedPipeline(device, pipeline, shape);
    },
  };
}

/** `T` is the names of the colour outputs, and `Y` the topologies that the shaders draw as on Vulkan. */
export interface RenderShape<G extends GroupShapes, P, B, V, L, T extends string, Y> extends PipelineShape<G, P> {
  readonly vertex: string;
  readonly fragment?: string;
  /** The type of each buffer among the resources. */
  readonly buffers: B;
  /** The type and the layout of one buffer with all vertex inputs, if there are any. */
  readonly vertices: V;
  readonly vertexBuffers: readonly GPUVertexBufferLayout[];
  /** The location of each vertex input. */
  readonly vertexLocations: L;
  /** The location of each colour output. */
  readonly targets: { readonly [K in T]: number };
  readonly topologies: readonly Y[];
}

export interface RenderPipelineOptions<O, T extends string, Y> extends PipelineOptions<O> {
  /** Null for an output that is not to be stored. */
  targets: { [K in T]: GPUColorTargetState | null };
  /** By default, the one buffer that `vertices` makes. */
  vertexBuffers?: readonly (GPUVertexBufferLayout | null)[];
  primitive?: GPUPrimitiveState & { topology?: Y };
  depthStencil?: GPUDepthStencilState;
  multisample?: GPUMultisampleState;
}

function renderPipeline<
  O,
  const G extends GroupShapes,
  B,
  V,
  L,
  T extends string,
  Y extends GPUPrimitiveTopology,
  P = never,
>(file: ShaderFile<O>, shape: RenderShape<G, P, B, V, L, T, Y>) {
  return {
    ...shape,
    async create(device: GPUDevice, options: RenderPipelineOptions<O, T, Y>) {
      const { primitive, depthStencil, multisample, vertexBuffers = shape.vertexBuffers } = options;
      if (primitive?.topology && !shape.topologies.includes(primitive.topology)) {
        throw new RangeError(`the pipeline ${shape.label} sets the size of points, which WebGPU draws as one pixel`);
      }
      const targets: (GPUColorTargetState | null)[] = [];
      for (const name of Object.keys(shape.targets) as T[]) targets[shape.targets[name]] = options.targets[name];
      const { layout, stage } = commonParts(device, file, shape, options);
      const pipeline = await device.createRenderPipelineAsync({
        label: shape.label,
        layout,
        vertex: { ...stage, entryPoint: shape.vertex, buffers: [...vertexBuffers] },
        ...(shape.fragment && {
          fragment: { ...stage, entryPoint: shape.fragment, targets: Array.from(targets, (each) => each ?? null) },
        }),
        ...(primitive && { primitive }),
        ...(depthStencil && { depthStencil }),
        ...(multisample && { multisample }),
      });
      return new LoadedPipeline(device, pipeline, shape);
    },
  };
}

/** What a device needs to run every pipeline of a file. */
export interface DeviceNeeds {
  readonly requiredFeatures: readonly string[];
  readonly requiredLimits: Readonly<Record<string, number>>;
}

function withNeeds(descriptor: GPUDeviceDescriptor, needs: DeviceNeeds): GPUDeviceDescriptor {
  const limits: Record<string, number | undefined> = { ...descriptor.requiredLimits };
  for (const [name, value] of Object.entries(needs.requiredLimits)) limits[name] = Math.max(value, limits[name] ?? 0);
  const features = [...(needs.requiredFeatures as readonly GPUFeatureName[]), ...(descriptor.requiredFeatures ?? [])];
  return { ...descriptor, requiredFeatures: features, requiredLimits: limits as Record<string, number> };
}

/** What the code for one shader is made of. */
export const runtime = {
  ...scalars,
  repeat,
  struct,
  elementOf,
  wordOf,
  computePipeline,
  renderPipeline,
  withNeeds,
  download,
  flags,
};
