// Times the way from WGSL to a pipeline. An item is {wgsl, entry}, where `entry` is the module's only entry point as a
// reflection file describes it. The result is {seconds}.

const fs = require("node:fs");
const { serve, validated } = require("./dawn.cjs");

const depthStencil = { format: "depth32float", depthWriteEnabled: true, depthCompare: "always" };

function vertexBuffers({ inputs }) {
  const attributes = inputs.map(({ location, format }) => ({ shaderLocation: location, format, offset: 0 }));
  return [{ arrayStride: 16, attributes }];
}

function targets({ outputs }) {
  const list = [];
  for (const { location, type } of outputs) {
    list[location] = { format: type.includes("u32") ? "r32uint" : type.includes("i32") ? "r32sint" : "r16float" };
  }
  return Array.from(list, (target) => target ?? null);
}

/** A vertex shader that gives each input of the fragment shader `code`. */
function partner(code) {
  const member = /(@location\(\d+\)(?:\s*@interpolate\([^)]*\))?)\s*\w+: ([\w<>]+)/g;
  const parameters = code.slice(code.indexOf("@fragment")).match(/fn \w+\((.*?)\)\s*(?:->|\{)/s)[1];
  const structs = [...parameters.matchAll(/: (\w+)/g)].map(([, name]) => code.match(`struct ${name} \\{[^}]*`)?.[0]);
  const inputs = [...[parameters, ...structs].join(" ").matchAll(member)];
  const members = inputs.map(([, attributes, type], index) => `${attributes} m${index}: ${type},`);
  return `struct Out { @builtin(position) position: vec4f, ${members.join(" ")} }
    @vertex fn main() -> Out { return Out(); }`;
}

serve(async (device, { wgsl, entry }) => {
  const code = fs.readFileSync(wgsl, "utf8");
  const other = entry.stage === "fragment" && device.createShaderModule({ code: partner(code) });
  const start = performance.now();
  await validated(device, () => {
    const module = device.createShaderModule({ code });
    if (entry.stage === "compute") return device.createComputePipeline({ layout: "auto", compute: { module } });
    const stages = other
      ? { vertex: { module: other }, fragment: { module, targets: targets(entry) } }
      : { vertex: { module, buffers: vertexBuffers(entry) } };
    return device.createRenderPipeline({ layout: "auto", depthStencil, ...stages });
  });
  return { seconds: (performance.now() - start) / 1000 };
});
