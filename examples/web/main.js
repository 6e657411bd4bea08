// Draws gradient.wgsl. All that this file knows of the shader is what its Rust says: no WGSL name, group or binding.
import { createBindGroups, createRenderPipeline } from "./reflection.js";
import { describe, SourceMap } from "./source_map.js";

const STOPS = [
  [0.1, 0.2, 0.6, 1],
  [0.9, 0.3, 0.4, 1],
  [1.0, 0.8, 0.2, 1],
];

const canvas = document.querySelector("canvas");
const editor = document.getElementById("wgsl");

function show(status, messages = []) {
  document.getElementById("status").textContent = status;
  document.getElementById("messages").textContent = messages.join("\n\n");
}

async function load(file) {
  const response = await fetch(file);
  if (!response.ok) throw new Error(`cannot load ${file}: run the command at the top of index.html`);
  return response.text();
}

async function draw(device, module, reflection) {
  const format = navigator.gpu.getPreferredCanvasFormat();
  const { pipeline, bindings } = await createRenderPipeline(device, module, reflection, {
    vertex: "main_vs",
    fragment: "main_fs",
    targets: [{ format }],
  });
  const groups = createBindGroups(device, pipeline, bindings, {
    buffers: { stops: new Float32Array(STOPS.flat()) },
    pushConstants: new Float32Array([canvas.width]),
  });

  const context = canvas.getContext("webgpu");
  context.configure({ device, format });
  const encoder = device.createCommandEncoder();
  const pass = encoder.beginRenderPass({
    colorAttachments: [{ view: context.getCurrentTexture().createView(), loadOp: "clear", storeOp: "store" }],
  });
  pass.setPipeline(pipeline);
  for (const [index, group] of groups.entries()) pass.setBindGroup(index, group);
  pass.draw(3);
  pass.end();
  device.queue.submit([encoder.finish()]);
  await device.queue.onSubmittedWorkDone();
}

async function compileAndDraw(device, code, reflection, map) {
  device.pushErrorScope("validation"); // The compilation info has the same errors, with their positions.
  const module = device.createShaderModule({ code });
  const failed = await device.popErrorScope();
  const messages = (await module.getCompilationInfo()).messages.map((message) => describe(message, map));
  if (!failed) await draw(device, module, reflection);
  show(failed ? "Does not compile" : "Drawn", messages);
}

async function main() {
  const [wgsl, reflectionText, mapText] = await Promise.all(
    ["gradient.wgsl", "gradient.wgsl.json", "gradient.wgsl.map"].map(load),
  );
  const reflection = JSON.parse(reflectionText);
  const map = new SourceMap(JSON.parse(mapText));

  const adapter = await navigator.gpu?.requestAdapter();
  if (!adapter) throw new Error("this browser offers no WebGPU adapter");
  const device = await adapter.requestDevice({ requiredFeatures: reflection.features });
  device.addEventListener("uncapturederror", (event) => fail(event.error));

  let queue = Promise.resolve(); // so that the last edit has the last word
  const update = (code) => {
    if (editor.value !== code) editor.value = code;
    queue = queue.then(() => compileAndDraw(device, code, reflection, map)).catch(fail);
  };
  editor.oninput = () => update(editor.value);
  document.getElementById("break").onclick = () => update(wgsl.replace(/\bu32\(/, "i32("));
  document.getElementById("restore").onclick = () => update(wgsl);
  for (const control of document.querySelectorAll(":disabled")) control.disabled = false;
  update(wgsl);
}

function fail(error) {
  show("Failed", [`error: ${error.message}`]);
}

main().catch(fail);
