// Draws the shader through the code that was generated for it, which `cargo run` puts beside this file.
import { createLog, pipelines, requestDevice } from "./shader.wgsl.js";

const TEXELS = [230, 80, 60, 255, 250, 200, 70, 255, 60, 130, 220, 255, 240, 240, 230, 255];
/** One past the last channel that the shader has. */
const NO_SUCH_CHANNEL = 3;

const element = <T extends HTMLElement>(id: string) => document.getElementById(id) as T;
const control = (id: string) => Number(element<HTMLInputElement>(id).value);

function show(text: string) {
  element("status").textContent = text;
}

function fail(error: { message: string }) {
  show(`error: ${error.message}`);
}

async function main() {
  const adapter = await navigator.gpu?.requestAdapter();
  if (!adapter) throw new Error("this browser offers no WebGPU adapter");
  const device = await requestDevice(adapter);
  device.onuncapturederror = (event) => fail(event.error);
  // With the map, the console links each frame of a panic to its line of Rust.
  const sourceMap = await (await fetch("shader.wgsl.map", { cache: "no-cache" })).json();

  const format = navigator.gpu.getPreferredCanvasFormat();
  const context = element<HTMLCanvasElement>("picture").getContext("webgpu") as GPUCanvasContext;
  context.configure({ device, format });
  const pipeline = await pipelines.render.create(device, { targets: { color: { format } } });

  const image = device.createTexture({
    size: [2, 2],
    format: "rgba8unorm",
    usage: GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.COPY_DST,
  });
  device.queue.writeTexture({ texture: image }, new Uint8Array(TEXELS), { bytesPerRow: 8 }, [2, 2]);
  const sampler = device.createSampler({ addressModeU: "repeat", addressModeV: "repeat" });
  const frame = pipelines.render.buffers.frame.createZeroed(device);
  const log = createLog(device);
  const groups = pipeline.createBindGroups({ image: image.createView(), sampler, frame, log });

  async function draw(channel = control("channel")) {
    frame.write({ angle: control("angle"), zoom: control("zoom"), channel });
    const encoder = device.createCommandEncoder();
    const pass = encoder.beginRenderPass({
      colorAttachments: [{ view: context.getCurrentTexture().createView(), loadOp: "clear", storeOp: "store" }],
    });
    pipeline.set(pass, groups);
    pass.draw(3);
    pass.end();
    device.queue.submit([encoder.finish()]);
    const { records } = await log.print({ sourceMap });
    show(records.length ? "The shader panicked: the console has the backtrace" : "Drawn");
  }
  element("controls").oninput = () => draw().catch(fail);
  element("panic").onclick = () => draw(NO_SUCH_CHANNEL).catch(fail);
  await draw();
}

main().catch(fail);
