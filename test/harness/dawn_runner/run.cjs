// Runs jobs, which ../dawn.py has put in WebGPU's terms.
"use strict";

const { Resources } = require("./resources.cjs");

const NAP_MILLISECONDS = 2;

function createRenderPipeline(device, layout, own, render, count) {
  const { stage, partner, partnerEntryPoint, vertexLayout, targets } = render;
  const other = { module: device.createShaderModule({ code: partner }), entryPoint: partnerEntryPoint };
  const [vertex, fragment] = stage === "vertex" ? [own, other] : [other, own];
  return device.createRenderPipeline({
    layout,
    vertex: { ...vertex, buffers: [vertexLayout] },
    fragment: { ...fragment, targets: targets.map((target) => target && { format: target.format }) },
    multisample: { count },
    primitive: { unclippedDepth: true },
    depthStencil: { format: "depth32float", depthWriteEnabled: true, depthCompare: "always" },
  });
}

function createPipeline(device, module, { entryPoint, constants, groups, immediateSize, render }, samples) {
  const bindGroupLayouts = groups.map((entries) => device.createBindGroupLayout({ entries }));
  const layout = device.createPipelineLayout({ bindGroupLayouts, immediateSize });
  const own = { module, entryPoint, constants };
  const pipeline = render
    ? createRenderPipeline(device, layout, own, render, samples)
    : device.createComputePipeline({ layout, compute: own });
  return { pipeline, bindGroupLayouts };
}

// Returns the resource, and what copies it out after the pass.
function createBinding(resources, { slot, writable, buffer, texture, sampler }) {
  if (sampler) return { resource: resources.sampler(sampler) };
  if (buffer) {
    const created = resources.buffer(buffer);
    return {
      resource: { buffer: created },
      read: (encoder) => writable && resources.readBuffer(encoder, slot, created),
    };
  }
  const created = resources.texture(texture, GPUTextureUsage[writable ? "STORAGE_BINDING" : "TEXTURE_BINDING"]);
  return {
    resource: created.createView({ dimension: texture.dimension }),
    read: (encoder) => writable && resources.readTexture(encoder, slot, created, texture.texelSize),
  };
}

function beginRenderPass(encoder, resources, { targets, depth, size, clearValue }, sampleCount, reads) {
  const attach = ({ slot, format, texelSize }) => {
    const texture = resources.texture(
      { format, size: [size, size, 1], sampleCount },
      GPUTextureUsage.RENDER_ATTACHMENT,
    );
    if (sampleCount === 1) reads.push(() => resources.readTexture(encoder, slot, texture, texelSize));
    return texture.createView();
  };
  const clear = { loadOp: "clear", storeOp: "store", clearValue: Array(4).fill(clearValue) };
  return encoder.beginRenderPass({
    colorAttachments: targets.map((target) => target && { view: attach(target), ...clear }),
    depthStencilAttachment: { view: attach(depth), depthLoadOp: "clear", depthStoreOp: "store", depthClearValue: 1 },
  });
}

function submit(device, job, { pipeline, bindGroupLayouts }, resources) {
  const encoder = device.createCommandEncoder();
  const { render } = job.pipeline;
  const reads = [];
  const pass = render ? beginRenderPass(encoder, resources, render, job.samples, reads) : encoder.beginComputePass();
  pass.setPipeline(pipeline);
  bindGroupLayouts.forEach((layout, group) => {
    const entries = job.bindings
      .filter((binding) => binding.group === group)
      .map((binding) => {
        const { resource, read } = createBinding(resources, binding);
        if (read) reads.push(read);
        return { binding: binding.binding, resource };
      });
    pass.setBindGroup(group, device.createBindGroup({ layout, entries }));
  });
  if (job.immediates.length) pass.setImmediates(0, new Uint8Array(job.immediates));
  if (render) {
    pass.setVertexBuffer(0, resources.buffer(job.vertices));
    pass.draw(...job.counts);
  } else {
    pass.dispatchWorkgroups(...job.counts);
  }
  pass.end();
  for (const read of reads) read(encoder);
  device.queue.submit([encoder.finish()]);
}

// Dawn polls for results at each turn of the event loop. A nap at each turn leaves the core to the driver.
async function napUntil(promise) {
  let settled = false;
  const result = promise.finally(() => (settled = true));
  const never = new Int32Array(new SharedArrayBuffer(4));
  const nap = () => {
    if (settled) return;
    Atomics.wait(never, 0, 0, NAP_MILLISECONDS);
    setImmediate(nap);
  };
  setImmediate(nap);
  return result;
}

async function runJobs(device, module, jobs) {
  const pipelines = new Map();
  const resources = jobs.map(() => new Resources(device));
  try {
    device.pushErrorScope("internal");
    device.pushErrorScope("validation");
    let failures;
    try {
      jobs.forEach((job, index) => {
        const key = JSON.stringify(job.pipeline);
        if (!pipelines.has(key)) pipelines.set(key, createPipeline(device, module, job.pipeline, job.samples));
        // A job without bindings only creates its pipeline.
        if (job.bindings) submit(device, job, pipelines.get(key), resources[index]);
      });
    } finally {
      failures = [await device.popErrorScope(), await device.popErrorScope()];
    }
    const failure = failures.find(Boolean);
    if (failure) throw new Error(failure.message);
    return await napUntil(Promise.all(resources.map((each) => each.results())));
  } finally {
    for (const each of resources) each.destroy();
  }
}

module.exports = { runJobs };
