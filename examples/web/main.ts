// Draws the gradient. All that this file knows of the shader is what its Rust says: no group, binding or offset.
import { pipelines, requestDevice, wgsl } from "./gradient.wgsl.js";
// With the npm package, this is "spirv-weave/source-map".
import { describe, SourceMap } from "../../bindings/js/src/source_map.js";

const STOPS = [
  [0.1, 0.2, 0.6, 1],
  [0.9, 0.3, 0.4, 1],
  [1.0, 0.8, 0.2, 1],
] as const;

const byId = (id: string) => document.getElementById(id) as HTMLElement;
const canvas = document.querySelector("canvas") as HTMLCanvasElement;
const editor = byId("wgsl") as HTMLTextAreaElement;

function show(status: string, messages: string[] = []) {
  byId("status").textContent = status;
  byId("messages").textContent = messages.join("\n\n");
}

async function loadMap() {
  const response = await fetch("gradient.wgsl.map");
  if (!response.ok) throw new Error("cannot load the source map: run the commands at the top of index.html");
  return new SourceMap(await response.json());
}

async function draw(device: GPUDevice, module: GPUShaderModule) {
  const format = navigator.gpu.getPreferredCanvasFormat();
  const { buffers, create } = pipelines.render;
  const gradient = await create(device, { module, targets: { color: { format } } });
  const groups = gradient.createBindGroups({
    stops: buffers.stops.create(device, STOPS),
    frame: buffers.frame.create(device, { width: canvas.width }),
  });

  const context = canvas.getContext("webgpu") as GPUCanvasContext;
  context.configure({ device, format });
  const encoder = device.createCommandEncoder();
  const pass = encoder.beginRenderPass({
    colorAttachments: [{ view: context.getCurrentTexture().createView(), loadOp: "clear", storeOp: "store" }],
  });
  gradient.set(pass, groups);
  pass.draw(3);
  pass.end();
  device.queue.submit([encoder.finish()]);
  await device.queue.onSubmittedWorkDone();
}

async function compileAndDraw(device: GPUDevice, code: string, map: SourceMap) {
  device.pushErrorScope("validation"); // The compilation info has the same errors, with their positions.
  const module = device.createShaderModule({ code });
  const failed = await device.popErrorScope();
  const messages = (await module.getCompilationInfo()).messages.map((message) => describe(message, map));
  if (!failed) await draw(device, module);
  show(failed ? "Does not compile" : "Drawn", messages);
}

async function main() {
  const map = await loadMap();
  const adapter = await navigator.gpu?.requestAdapter();
  if (!adapter) throw new Error("this browser offers no WebGPU adapter");
  const device = await requestDevice(adapter);
  device.addEventListener("uncapturederror", (event) => fail(event.error));

  let queue = Promise.resolve(); // so that the last edit has the last word
  const update = (code: string) => {
    if (editor.value !== code) editor.value = code;
    queue = queue.then(() => compileAndDraw(device, code, map)).catch(fail);
  };
  editor.oninput = () => update(editor.value);
  byId("break").onclick = () => update(wgsl.replace(/\bu32\(/, "i32("));
  byId("restore").onclick = () => update(wgsl);
  for (const control of document.querySelectorAll(":disabled")) control.removeAttribute("disabled");
  update(wgsl);
}

function fail(error: { message: string }) {
  show("Failed", [`error: ${error.message}`]);
}

main().catch(fail);
