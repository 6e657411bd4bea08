// Times compute shaders. An item is {wgsl, dispatch, constants, buffers: [{group, binding, input, output}]}, where the
// files `output` get what the first dispatch leaves. The result is {seconds}, the least for one dispatch.

const fs = require("node:fs");
const { serve, validated } = require("./dawn.cjs");

const ROUNDS = 5;
const ROUND_SECONDS = 0.1;
const MOST_DISPATCHES = 500;

async function save(device, buffer, path) {
  const copy = device.createBuffer({ size: buffer.size, usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST });
  const encoder = device.createCommandEncoder();
  encoder.copyBufferToBuffer(buffer, 0, copy, 0, buffer.size);
  device.queue.submit([encoder.finish()]);
  await copy.mapAsync(GPUMapMode.READ);
  fs.writeFileSync(path, new Uint8Array(copy.getMappedRange()));
  copy.destroy();
}

serve(async (device, { wgsl, dispatch, constants, buffers }) => {
  const { STORAGE, UNIFORM, COPY_SRC, COPY_DST } = GPUBufferUsage;
  for (const entry of buffers) {
    const bytes = fs.readFileSync(entry.input);
    entry.buffer = device.createBuffer({ size: bytes.length, usage: STORAGE | UNIFORM | COPY_SRC | COPY_DST });
    device.queue.writeBuffer(entry.buffer, 0, bytes);
  }
  const pipeline = await validated(device, () => {
    const module = device.createShaderModule({ code: fs.readFileSync(wgsl, "utf8") });
    return device.createComputePipeline({ layout: "auto", compute: { module, constants } });
  });
  const bindGroup = (index) => {
    const own = buffers.filter(({ group }) => group === index);
    const entries = own.map(({ binding, buffer }) => ({ binding, resource: { buffer } }));
    return [index, device.createBindGroup({ layout: pipeline.getBindGroupLayout(index), entries })];
  };
  const groups = await validated(device, () => [...new Set(buffers.map(({ group }) => group))].map(bindGroup));

  async function run(times) {
    const commands = await validated(device, () => {
      const encoder = device.createCommandEncoder();
      const pass = encoder.beginComputePass();
      pass.setPipeline(pipeline);
      for (const [index, group] of groups) pass.setBindGroup(index, group);
      for (let done = 0; done < times; ++done) pass.dispatchWorkgroups(...dispatch);
      pass.end();
      return encoder.finish();
    });
    const start = performance.now();
    device.queue.submit([commands]);
    await device.queue.onSubmittedWorkDone();
    return (performance.now() - start) / times / 1000;
  }

  await run(1);
  for (const { buffer, output } of buffers) if (output) await save(device, buffer, output);
  const times = Math.max(1, Math.min(MOST_DISPATCHES, Math.floor(ROUND_SECONDS / (await run(4)))));
  let seconds = Number.POSITIVE_INFINITY;
  for (let round = 0; round < ROUNDS; ++round) seconds = Math.min(seconds, await run(times));
  for (const { buffer } of buffers) buffer.destroy();
  return { seconds };
});
