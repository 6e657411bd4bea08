// The Dawn worker: `node main.cjs BACKEND DISABLED_TOGGLES REPLY_FD`. ../worker.py describes the protocol.
// A request with only `wgsl` is compiled; one with `jobs` is run too. With `device`, a GPUDeviceDescriptor, it gets
// only those features and limits.
"use strict";

const fs = require("node:fs");
const readline = require("node:readline");
const { pathToFileURL } = require("node:url");
const { runJobs } = require("./run.cjs");

const [backend, disabledToggles, replyFd] = process.argv.slice(2);

// Dawn's instance and adapter must outlive their devices, so they are kept here.
let gpu;
const adapters = [];
// By their descriptors, as JSON.
const devices = new Map();

async function openDevice(descriptor) {
  // require.resolve honours NODE_PATH, which import() does not.
  const webgpu = await import(pathToFileURL(require.resolve("webgpu")));
  Object.assign(globalThis, webgpu.globals);
  gpu ??= webgpu.create([`backend=${backend}`, ...(disabledToggles && [`disable-dawn-features=${disabledToggles}`])]);
  const adapter = await gpu.requestAdapter();
  if (!adapter) throw new Error(`no ${backend} adapter`);
  adapters.push(adapter);
  const requiredLimits = {};
  for (const name in adapter.limits) {
    if (typeof adapter.limits[name] === "number") requiredLimits[name] = adapter.limits[name];
  }
  const opened = await adapter.requestDevice(descriptor ?? { requiredFeatures: [...adapter.features], requiredLimits });
  opened.lost.then(() => devices.delete(JSON.stringify(descriptor)));
  return opened;
}

async function compile(device, code) {
  device.pushErrorScope("validation");
  const module = device.createShaderModule({ code });
  const failure = await device.popErrorScope();
  if (!failure) return { module, errors: [] };
  const { messages } = await module.getCompilationInfo();
  const lines = code.split("\n");
  const errors = messages
    .filter((m) => m.type !== "warning")
    .map((m) => `${m.lineNum}:${m.linePos} ${m.type}: ${m.message}\n    ${lines[m.lineNum - 1]?.trim().slice(0, 200)}`);
  return { module, errors: errors.length ? errors : [failure.message] };
}

async function answer(request) {
  const key = JSON.stringify(request.device);
  try {
    if (!devices.has(key)) devices.set(key, await openDevice(request.device));
  } catch (error) {
    if (request.device && adapters.length) return { rejected: error.message };
    return { missing: error.message.split("\n")[0] };
  }
  const device = devices.get(key);
  try {
    const { module, errors } = await compile(device, request.wgsl);
    if (!request.jobs) return { result: { errors } };
    if (errors.length) return { rejected: errors.join("\n") };
    return { result: await runJobs(device, module, request.jobs) };
  } catch (error) {
    return { rejected: error.message };
  }
}

const decodeBytes = (_, value) => (value?.base64 === undefined ? value : Buffer.from(value.base64, "base64"));
const encodeBytes = (_, value) =>
  value instanceof ArrayBuffer ? { base64: Buffer.from(value).toString("base64") } : value;

async function serve() {
  for await (const line of readline.createInterface({ input: process.stdin })) {
    const reply = await answer(JSON.parse(line, decodeBytes));
    fs.writeFileSync(Number(replyFd), `${JSON.stringify(reply, encodeBytes)}\n`);
  }
  process.exit(0);
}

// A shader in an endless loop must not outlive a client that was killed.
const parent = process.ppid;
setInterval(() => process.ppid !== parent && process.kill(process.pid, "SIGKILL"), 1000).unref();

serve();
