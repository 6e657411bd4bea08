// Runs jobs, which ../dawn.py has put in WebGPU's terms.
"use strict";

function createBuffer(device, data, usage) {
  const buffer = device.createBuffer({ size: data.length, usage: usage | GPUBufferUsage.COPY_DST });
  device.queue.writeBuffer(buffer, 0, new Uint8Array(data));
  return buffer;
}

async function runJob(device, module, job, pipelines) {
  const groups = Array.from({ length: Math.max(0, ...job.bindings.map((b) => b.group + 1)) }, (_, group) =>
    job.bindings.filter((b) => b.group === group),
  );
  const layouts = groups.map((group) => device.createBindGroupLayout({ entries: group.map((b) => b.layout) }));
  const key = JSON.stringify([job.entryPoint, job.constants]);
  if (!pipelines.has(key)) {
    const layout = device.createPipelineLayout({ bindGroupLayouts: layouts });
    const compute = { module, entryPoint: job.entryPoint, constants: job.constants };
    pipelines.set(key, device.createComputePipeline({ layout, compute }));
  }
  const { STORAGE, UNIFORM, COPY_SRC, COPY_DST, MAP_READ } = GPUBufferUsage;
  const buffers = new Map(job.bindings.map((b) => [b, createBuffer(device, b.buffer, STORAGE | UNIFORM | COPY_SRC)]));
  const encoder = device.createCommandEncoder();
  const pass = encoder.beginComputePass();
  pass.setPipeline(pipelines.get(key));
  groups.forEach((group, index) => {
    const entries = group.map((b) => ({ binding: b.layout.binding, resource: { buffer: buffers.get(b) } }));
    pass.setBindGroup(index, device.createBindGroup({ layout: layouts[index], entries }));
  });
  pass.dispatchWorkgroups(...job.dispatch);
  pass.end();
  const copies = job.bindings.map((b) => {
    const copy = device.createBuffer({ size: b.buffer.length, usage: COPY_DST | MAP_READ });
    encoder.copyBufferToBuffer(buffers.get(b), 0, copy, 0, copy.size);
    return [b.slot, copy];
  });
  device.queue.submit([encoder.finish()]);
  const outputs = [];
  for (const [slot, copy] of copies) {
    await copy.mapAsync(GPUMapMode.READ);
    outputs.push([slot, copy.getMappedRange().slice(0)]);
    copy.destroy();
  }
  return outputs;
}

async function runJobs(device, module, jobs) {
  const pipelines = new Map();
  const results = [];
  device.pushErrorScope("internal");
  device.pushErrorScope("validation");
  let thrown;
  try {
    for (const job of jobs) results.push(await runJob(device, module, job, pipelines));
  } catch (error) {
    thrown = error;
  }
  const failure = [await device.popErrorScope(), await device.popErrorScope(), thrown].find(Boolean);
  if (failure) throw new Error(failure.message);
  return results;
}

module.exports = { runJobs };
