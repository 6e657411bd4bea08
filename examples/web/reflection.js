// Makes a render pipeline and its bind groups from a reflection file. It binds buffers; textures would go the same way.

function findEntryPoint(reflection, stage, originalName) {
  const found = reflection.entryPoints.find((each) => each.stage === stage && each.originalName === originalName);
  if (!found) throw new Error(`the shader has no ${stage} entry point ${originalName}`);
  return found;
}

/** The bindings that `entryPoints` use, as a list for each group. Two stages' entries for one slot become one. */
function bindingsByGroup(reflection, entryPoints) {
  const groups = [];
  for (const index of entryPoints.flatMap((entryPoint) => entryPoint.bindings)) {
    const binding = structuredClone(reflection.bindings[index]);
    groups[binding.group] ??= [];
    const group = groups[binding.group];
    const twin = group.find((other) => other.binding === binding.binding)?.layout;
    if (!twin) {
      group.push(binding);
      continue;
    }
    twin.visibility |= binding.layout.visibility;
    if (twin.buffer)
      twin.buffer.minBindingSize = Math.max(twin.buffer.minBindingSize, binding.layout.buffer.minBindingSize);
  }
  return Array.from(groups, (group) => group ?? []);
}

/** `vertex` and `fragment` are the entry points' names in the SPIR-V. */
export async function createRenderPipeline(device, module, reflection, { vertex, fragment, targets }) {
  const stages = [findEntryPoint(reflection, "vertex", vertex), findEntryPoint(reflection, "fragment", fragment)];
  const bindings = bindingsByGroup(reflection, stages);
  const bindGroupLayouts = bindings.map((group) =>
    device.createBindGroupLayout({ entries: group.map((binding) => binding.layout) }),
  );
  const pipeline = await device.createRenderPipelineAsync({
    layout: device.createPipelineLayout({ bindGroupLayouts }),
    vertex: { module, entryPoint: stages[0].name },
    fragment: { module, entryPoint: stages[1].name, targets },
  });
  return { pipeline, bindings };
}

function createBuffer(device, { type, minBindingSize }, contents) {
  const buffer = device.createBuffer({
    size: Math.max(contents.byteLength, minBindingSize),
    usage: GPUBufferUsage.COPY_DST | (type === "uniform" ? GPUBufferUsage.UNIFORM : GPUBufferUsage.STORAGE),
  });
  device.queue.writeBuffer(buffer, 0, contents);
  return buffer;
}

/** `buffers` holds a typed array for each buffer, by its name in the SPIR-V. `pushConstants` is one too. */
export function createBindGroups(device, pipeline, bindings, { buffers, pushConstants }) {
  const entry = ({ binding, layout, origin, originalName }) => {
    const contents = origin?.kind === "push-constants" ? pushConstants : buffers[originalName];
    if (!layout.buffer || !contents) throw new Error(`there is nothing to bind to ${originalName}`);
    return { binding, resource: { buffer: createBuffer(device, layout.buffer, contents) } };
  };
  return bindings.map((group, index) =>
    device.createBindGroup({ layout: pipeline.getBindGroupLayout(index), entries: group.map(entry) }),
  );
}
