// Draws a fragment shader over a whole canvas, with stand-ins for what an application would bind.
import { type Contents, encode } from "./buffers.js";
import type { Binding, EntryPoint, Reflection } from "./reflection.js";

export interface Drawing {
  /** Holds the fragment shader alone. */
  wgsl: string;
  reflection: Reflection;
  /** For each binding that is a buffer of the shader's own. */
  contents: Map<Binding, Contents>;
}

/** Of GPUBufferUsage, GPUTextureUsage and GPUMapMode, which TypeScript declares no values for. */
const BUFFER = { mapRead: 1, copySource: 4, copyTarget: 8, uniform: 64, storage: 128 };
const TEXTURE = { copyTarget: 2, sampled: 4, storage: 8, attachment: 16 };
const LOG_BYTES = 1 << 16;

/** Gives each float input the position on the canvas, from 0 to 1, and each integer zero. */
function vertexShaderFor({ inputs }: EntryPoint, wgsl: string): string {
  const members = inputs.map(({ location, type }) => {
    const [interpolation = ""] =
      new RegExp(`(?<=@location\\(${location}\\) ?)@interpolate\\([^)]*\\)`).exec(wgsl) ?? [];
    return `@location(${location}) ${interpolation} input${location}: ${type},`;
  });
  const values = inputs.map(({ type }) => {
    const components = "xyzw".slice(0, Number(/^vec(\d)/.exec(type)?.[1] ?? 1));
    return type.includes("f") ? `${type}(uv.${components})` : `${type}()`;
  });
  return `${/^enable f16;/m.test(wgsl) ? "enable f16;" : ""}
    struct Outputs { @builtin(position) position: vec4f, ${members.join(" ")} }
    @vertex fn main(@builtin(vertex_index) index: u32) -> Outputs {
      let uv = vec4f(f32(index & 1) * 2, f32(index & 2), 0.5, 1);
      return Outputs(vec4f(uv.x * 2 - 1, 1 - uv.y * 2, 0.5, 1), ${values.join(", ")});
    }`;
}

/** A chequerboard where the texture has colours, and zeros otherwise. */
function standInTexture(device: GPUDevice, { texture, storageTexture }: GPUBindGroupLayoutEntry): GPUTextureView {
  const dimension = (texture ?? storageTexture)?.viewDimension ?? "2d";
  const formats: Record<string, GPUTextureFormat> = { depth: "depth16unorm", uint: "rgba8uint", sint: "rgba8sint" };
  const format = storageTexture?.format ?? formats[texture?.sampleType ?? ""] ?? "rgba8unorm";
  const size = [8, dimension === "1d" ? 1 : 8, dimension.startsWith("cube") ? 6 : 1];
  const usage = texture?.multisampled ? TEXTURE.attachment : TEXTURE.copyTarget;
  const created = device.createTexture({
    size,
    format,
    dimension: dimension === "1d" || dimension === "3d" ? dimension : "2d",
    sampleCount: texture?.multisampled ? 4 : 1,
    usage: usage | (texture ? TEXTURE.sampled : TEXTURE.storage),
  });
  if (format === "rgba8unorm" && !texture?.multisampled) {
    const texels = Uint32Array.from({ length: 6 * 64 }, (_, at) => ((at ^ (at >> 3)) & 1 ? 0xffffffff : 0xff804020));
    device.queue.writeTexture({ texture: created }, texels, { bytesPerRow: 32, rowsPerImage: 8 }, size);
  }
  return created.createView({ dimension });
}

function standIn(device: GPUDevice, binding: Binding, contents: Contents | undefined): GPUBindingResource {
  const { buffer, sampler } = binding.layout;
  if (sampler) {
    const addressMode = { addressModeU: "repeat", addressModeV: "repeat" } as const;
    return device.createSampler(sampler.type === "comparison" ? { compare: "less" } : addressMode);
  }
  if (!buffer) return standInTexture(device, binding.layout);
  const usage = BUFFER.uniform | BUFFER.storage | BUFFER.copySource | BUFFER.copyTarget;
  const created = device.createBuffer({ size: contents?.size ?? (buffer.minBindingSize ?? 0) + LOG_BYTES, usage });
  if (contents) device.queue.writeBuffer(created, 0, encode(contents));
  return { buffer: created };
}

async function download(device: GPUDevice, buffer: GPUBuffer): Promise<ArrayBuffer> {
  const staging = device.createBuffer({ size: buffer.size, usage: BUFFER.mapRead | BUFFER.copyTarget });
  const encoder = device.createCommandEncoder();
  encoder.copyBufferToBuffer(buffer, 0, staging, 0, buffer.size);
  device.queue.submit([encoder.finish()]);
  await staging.mapAsync(BUFFER.mapRead);
  return staging.getMappedRange();
}

/** The canvas shows the first output. Each further one, and a first that holds integers, goes to a texture unseen. */
function attachmentsFor(device: GPUDevice, { outputs }: EntryPoint, shown: GPUTexture): (GPUTexture | null)[] {
  const textures: (GPUTexture | null)[] = Array(Math.max(0, ...outputs.map(({ location }) => location)) + 1).fill(null);
  for (const [index, { location, type }] of outputs.entries()) {
    const format = type.includes("u32") ? "r32uint" : type.includes("i32") ? "r32sint" : "r8unorm";
    const size = [shown.width, shown.height];
    const isShown = index === 0 && format === "r8unorm";
    textures[location] ??= isShown ? shown : device.createTexture({ size, format, usage: TEXTURE.attachment });
  }
  return textures;
}

let device: GPUDevice | undefined;

/** Returns the log's bytes, if the shader has one. Throws what WebGPU objects to. */
export async function draw(canvas: HTMLCanvasElement, drawing: Drawing): Promise<ArrayBuffer | undefined> {
  const { wgsl, reflection, contents } = drawing;
  const adapter = await navigator.gpu?.requestAdapter();
  if (!adapter) throw new Error("this browser offers no WebGPU adapter");
  // A device for each picture has the features that it needs, and takes the old picture's resources with it.
  device?.destroy();
  const gpu = await adapter.requestDevice({ requiredFeatures: reflection.features, requiredLimits: reflection.limits });
  device = gpu;
  gpu.pushErrorScope("validation");

  const [entry] = reflection.entryPoints;
  const groups = Array.from(
    { length: Math.max(-1, ...reflection.bindings.map(({ group }) => group)) + 1 },
    (_, index) => {
      const members = reflection.bindings.filter(({ group }) => group === index);
      return { members, layout: gpu.createBindGroupLayout({ entries: members.map(({ layout }) => layout) }) };
    },
  );
  const resources = new Map(reflection.bindings.map((each) => [each, standIn(gpu, each, contents.get(each))]));

  const context = canvas.getContext("webgpu") as GPUCanvasContext;
  context.configure({ device: gpu, format: "rgba8unorm" });
  const targets = attachmentsFor(gpu, entry, context.getCurrentTexture());
  const depth = gpu.createTexture({
    size: [canvas.width, canvas.height],
    format: "depth16unorm",
    usage: TEXTURE.attachment,
  });
  const pipeline = gpu.createRenderPipeline({
    layout: gpu.createPipelineLayout({ bindGroupLayouts: groups.map(({ layout }) => layout) }),
    vertex: { module: gpu.createShaderModule({ code: vertexShaderFor(entry, wgsl) }) },
    fragment: {
      module: gpu.createShaderModule({ code: wgsl }),
      targets: targets.map((texture) => texture && { format: texture.format }),
    },
    depthStencil: { format: depth.format, depthWriteEnabled: true, depthCompare: "always" },
  });

  const encoder = gpu.createCommandEncoder();
  const pass = encoder.beginRenderPass({
    colorAttachments: targets.map(
      (texture) => texture && { view: texture.createView(), loadOp: "clear", storeOp: "store" },
    ),
    depthStencilAttachment: {
      view: depth.createView(),
      depthClearValue: 1,
      depthLoadOp: "clear",
      depthStoreOp: "discard",
    },
  });
  pass.setPipeline(pipeline);
  for (const [index, { members, layout }] of groups.entries()) {
    const entries = members.map((each) => ({
      binding: each.binding,
      resource: resources.get(each) as GPUBindingResource,
    }));
    pass.setBindGroup(index, gpu.createBindGroup({ layout, entries }));
  }
  pass.draw(3);
  pass.end();
  gpu.queue.submit([encoder.finish()]);
  const error = await gpu.popErrorScope();
  if (error) throw new Error(error.message);
  await gpu.queue.onSubmittedWorkDone();

  const log = reflection.bindings.find(({ origin }) => origin?.kind === "log");
  return log && download(gpu, (resources.get(log) as GPUBufferBinding).buffer);
}
