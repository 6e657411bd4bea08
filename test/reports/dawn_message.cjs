// dawn_message.cjs WGSL [info]: prints the error that Chrome would log for the shader, or its compilation info.
const { readFileSync, writeSync } = require("node:fs");
const { pathToFileURL } = require("node:url");

async function main() {
  const { create } = await import(pathToFileURL(require.resolve("webgpu")));
  globalThis.gpu = create(["backend=null"]);
  const device = await (await globalThis.gpu.requestAdapter()).requestDevice();
  device.pushErrorScope("validation");
  const module = device.createShaderModule({ code: readFileSync(process.argv[2], "utf8") });
  const error = (await device.popErrorScope())?.message ?? "";
  const info = (await module.getCompilationInfo()).messages.map(
    ({ message, type, lineNum, linePos, offset, length }) => ({ message, type, lineNum, linePos, offset, length }),
  );
  writeSync(1, JSON.stringify(process.argv[3] === "info" ? info : error));
  process.exit(0);
}

main();
