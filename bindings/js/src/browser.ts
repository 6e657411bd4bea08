import { Weave } from "./weave.js";

export * from "./api.js";

/** Fetches and compiles the WebAssembly module, by default the one beside this file. */
export async function load(url: string | URL = new URL("./spirv-weave.wasm", import.meta.url)): Promise<Weave> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`cannot load ${url}: status ${response.status}`);
  // Not compileStreaming, which refuses a server that does not know the type of .wasm.
  return new Weave(await WebAssembly.compile(await response.arrayBuffer()));
}
