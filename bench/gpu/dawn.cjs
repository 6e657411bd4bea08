// What the programs that time Dawn share. Each takes a JSON file, and prints one line of JSON for each item in it.

const fs = require("node:fs");
const { pathToFileURL } = require("node:url");

// Dawn's instance must outlive its device.
let gpu;

async function openDevice() {
  // require.resolve honours NODE_PATH, which import() does not.
  const webgpu = await import(pathToFileURL(require.resolve("webgpu")));
  Object.assign(globalThis, webgpu.globals);
  gpu = webgpu.create(["backend=vulkan"]);
  const adapter = await gpu.requestAdapter();
  const requiredLimits = {};
  for (const name in adapter.limits) {
    if (typeof adapter.limits[name] === "number") requiredLimits[name] = adapter.limits[name];
  }
  return adapter.requestDevice({ requiredFeatures: [...adapter.features], requiredLimits });
}

/** The result of `work`, which throws if WebGPU refuses any of it. */
async function validated(device, work) {
  device.pushErrorScope("validation");
  const result = work();
  const error = await device.popErrorScope();
  if (error) throw new Error(error.message);
  return result;
}

async function serve(measure) {
  const device = await openDevice();
  for (const item of JSON.parse(fs.readFileSync(process.argv[2], "utf8"))) {
    const result = await measure(device, item).catch((error) => ({ error: error.message.split("\n")[0] }));
    fs.writeSync(1, `${JSON.stringify(result)}\n`);
  }
  process.exit(0);
}

module.exports = { serve, validated };
