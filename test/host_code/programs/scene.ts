import { pipelines, type types } from "./scene.wgsl.js";

const [COPY_SOURCE, RENDER_ATTACHMENT, MAP_READ, COPY_TARGET] = [1, 16, 1, 8];

export async function run(device: GPUDevice) {
  const { buffers, create, vertices } = pipelines.render;
  const format = "rgba32uint";
  const targets = { unused: null, color: { format } } as const;
  const scene = await create(device, { targets });
  const corner = (x: number, y: number): types.Vertex => ({ position: [x, y], tint: [3, 6, 9] });
  const triangle = vertices.create(device, [corner(-1, -1), corner(3, -1), corner(-1, 3)]);
  const push = buffers.push.create(device, { scale: 1, gain: 4 });

  const texture = device.createTexture({ size: [1, 1], format, usage: COPY_SOURCE | RENDER_ATTACHMENT });
  const buffer = device.createBuffer({ size: 16, usage: MAP_READ | COPY_TARGET });
  const encoder = device.createCommandEncoder();
  const pass = encoder.beginRenderPass({
    colorAttachments: [null, null, { view: texture.createView(), loadOp: "clear", storeOp: "store" }],
  });
  scene.set(pass, scene.createBindGroups({ push }));
  pass.setVertexBuffer(0, triangle.buffer);
  pass.draw(triangle.length);
  pass.end();
  encoder.copyTextureToBuffer({ texture }, { buffer }, [1, 1]);
  device.queue.submit([encoder.finish()]);
  await buffer.mapAsync(MAP_READ);

  // Never called: each line must fail to compile.
  void (() => {
    // @ts-expect-error
    create(device, { targets, primitive: { topology: "point-list" } });
    // @ts-expect-error
    create(device, { targets: { color: { format } } });
  });
  return [...new Uint32Array(buffer.getMappedRange())];
}
