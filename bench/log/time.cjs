// Times the kernels in the kernels.json beside it on Dawn, each with and without the log, and prints a table.
// It fails if the two compute different values, or if anything is logged.

const { pathToFileURL } = require("node:url");
const kernels = require("./kernels.json");

const ROUNDS = 9;
const BATCH_MILLISECONDS = 60;
const WORKGROUP_SIDE = 16;
const LOG_SPARE_BYTES = 1 << 16;

function createBuffer(device, size, contents) {
  const { STORAGE, UNIFORM, COPY_SRC, COPY_DST } = GPUBufferUsage;
  const buffer = device.createBuffer({ size, usage: STORAGE | UNIFORM | COPY_SRC | COPY_DST });
  if (contents) device.queue.writeBuffer(buffer, 0, contents);
  return buffer;
}

async function readBuffer(device, buffer) {
  const copy = device.createBuffer({ size: buffer.size, usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST });
  const encoder = device.createCommandEncoder();
  encoder.copyBufferToBuffer(buffer, 0, copy, 0, buffer.size);
  device.queue.submit([encoder.finish()]);
  await copy.mapAsync(GPUMapMode.READ);
  const floats = new Float32Array(copy.getMappedRange().slice(0));
  copy.destroy();
  return floats;
}

// Returns a function that runs the kernel `count` times, and gives the milliseconds that one run took.
function prepare(device, { wgsl, bindings }, size, buffers) {
  const module = device.createShaderModule({ code: wgsl });
  const pipeline = device.createComputePipeline({ layout: "auto", compute: { module } });
  const groups = Array.from({ length: Math.max(...bindings.map(({ group }) => group)) + 1 }, (_, index) => {
    const entries = bindings
      .filter(({ group }) => group === index)
      .map(({ binding, origin }) => ({ binding, resource: { buffer: buffers[origin?.kind ?? binding] } }));
    return device.createBindGroup({ layout: pipeline.getBindGroupLayout(index), entries });
  });
  return async (count) => {
    const encoder = device.createCommandEncoder();
    const pass = encoder.beginComputePass();
    pass.setPipeline(pipeline);
    for (const [index, group] of groups.entries()) pass.setBindGroup(index, group);
    for (let run = 0; run < count; ++run) pass.dispatchWorkgroups(size / WORKGROUP_SIDE, size / WORKGROUP_SIDE);
    pass.end();
    const commands = encoder.finish();
    const start = performance.now();
    device.queue.submit([commands]);
    await device.queue.onSubmittedWorkDone();
    return (performance.now() - start) / count;
  };
}

// The least time of each variant. They take turns, so that a change of clock speed hits all alike.
async function measure(device, { name, size, variants }) {
  const input = Float32Array.from(
    { length: 2 * size * size },
    (_, index) => (Math.imul(index, 0x9e3779b1) >>> 8) / 2 ** 24,
  );
  const buffers = {
    0: createBuffer(device, input.byteLength, input),
    1: createBuffer(device, 4 * size * size),
    2: createBuffer(device, 16, new Uint32Array([size])),
    log: createBuffer(device, LOG_SPARE_BYTES),
  };
  const runs = [];
  let expected;
  for (const variant of Object.values(variants)) {
    device.pushErrorScope("validation");
    device.queue.writeBuffer(buffers[1], 0, new Uint8Array(buffers[1].size));
    runs.push(prepare(device, variant, size, buffers));
    await runs.at(-1)(1);
    const failure = await device.popErrorScope();
    if (failure) throw new Error(`${name}: ${failure.message}`);
    const output = await readBuffer(device, buffers[1]);
    expected ??= output;
    // A driver may fuse other multiplications and additions in each variant.
    const agrees = output.every((value, index) => Math.abs(value - expected[index]) <= 1e-3 * (1 + Math.abs(value)));
    if (!agrees || !output.some(Boolean)) throw new Error(`${name} computes other values with the log`);
  }
  const count = Math.min(1000, Math.ceil(BATCH_MILLISECONDS / (await runs[0](3))));
  const times = runs.map(() => Infinity);
  for (let round = 0; round < ROUNDS; ++round)
    for (const [index, run] of runs.entries()) times[index] = Math.min(times[index], await run(count));
  if ((await readBuffer(device, buffers.log)).some(Boolean)) throw new Error(`${name} panicked`);
  for (const buffer of Object.values(buffers)) buffer.destroy();
  return times;
}

async function main() {
  // require.resolve honours NODE_PATH, which import() does not.
  const { create, globals } = await import(pathToFileURL(require.resolve("webgpu")));
  // As a global, the instance outlives the device.
  Object.assign(globalThis, globals, { gpu: create([]) });
  const adapter = await globalThis.gpu.requestAdapter({ powerPreference: "high-performance" });
  if (!adapter) throw new Error("Dawn finds no adapter");
  const device = await adapter.requestDevice();
  const row = (cells) => console.log(`| ${cells.join(" | ")} |`);
  const percent = (ratio) => `${ratio < 1 ? "" : "+"}${(100 * ratio - 100).toFixed(1)}%`;
  const [, ...others] = Object.keys(kernels[0].variants);
  console.log(`${adapter.info.device}: ${adapter.info.description}\n`);
  row(["Kernel", "n", "Without, ms", ...others]);
  row(["---", "--:", "--:", ...others.map(() => "--:")]);
  const products = others.map(() => 1);
  for (const kernel of kernels) {
    const [plain, ...rest] = await measure(device, kernel);
    row([kernel.name, kernel.size, plain.toFixed(3), ...rest.map((time) => percent(time / plain))]);
    for (const [index, time] of rest.entries()) products[index] *= time / plain;
  }
  row(["geometric mean", "", "", ...products.map((product) => percent(product ** (1 / kernels.length)))]);
}

main().then(
  () => process.exit(0),
  (error) => {
    console.error(error);
    process.exit(1);
  },
);
