// dawn_message.cjs WGSL: prints the error that Chrome would log for the shader.
const { readFileSync, writeSync } = require("node:fs");
const { pathToFileURL } = require("node:url");

async function main() {
  const { create } = await import(pathToFileURL(require.resolve("webgpu")));
  globalThis.gpu = create(["backend=null"]);
  const device = await (await globalThis.gpu.requestAdapter()).requestDevice();
  device.pushErrorScope("validation");
  device.createShaderModule({ code: readFileSync(process.argv[2], "utf8") });
  writeSync(1, JSON.stringify((await device.popErrorScope())?.message ?? ""));
  process.exit(0);
}

main();
