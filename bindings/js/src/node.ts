import { compileModule } from "./node_host.js";
import { Weave } from "./weave.js";

export * from "./api.js";

/** Compiles the package's WebAssembly module. */
export async function load(): Promise<Weave> {
  return new Weave(await compileModule());
}
