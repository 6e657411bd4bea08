// Makes `import shader from "./shader.spv"` give the WGSL, and the generated TypeScript as the other exports.
import fs from "node:fs";
import path from "node:path";
import type { Diagnostic } from "./diagnostic.js";
import { type Host, Machine, toBytes, toText } from "./machine.js";
import { runInMemory } from "./memory_run.js";
import { compileModule, nodeHost } from "./node_host.js";
import { replaceFiles } from "./node_output.js";
import { outputFlags, type Translation, translationOf } from "./weave.js";

export interface PluginOptions {
  /** As the command takes them, such as `["--log"]`. */
  flags?: readonly string[];
  /** Whether a module also exports `sourceMap`. By default, only from the development server. */
  sourceMap?: boolean;
  /** Whether to write `shader.spv.ts` beside `shader.spv`, where TypeScript finds the import's types. On by default. */
  types?: boolean;
}

interface Report {
  message: string;
  id: string;
  loc?: { file: string; line: number; column: number };
  stack: string;
}

/** What the plugin uses of Vite's context, so that the package needs no version of Vite. */
interface Context {
  resolve(source: string, importer: string | undefined, options: { skipSelf: true }): Promise<{ id: string } | null>;
  addWatchFile(file: string): void;
  warn(message: string): void;
  error(report: Report): never;
}

export interface Plugin {
  name: string;
  enforce: "pre";
  configResolved(config: { command: string }): void;
  resolveId(source: string, importer: string | undefined): Promise<string | null>;
  load(id: string): Promise<{ code: string; map: { mappings: "" } } | null>;
}

/** Its ending has Vite compile the module as TypeScript. */
const QUERY = "?spirv-weave&lang.ts";

function reportOf(diagnostics: Diagnostic[], id: string): Report {
  const [span] = diagnostics.find(({ level }) => level === "error")?.spans ?? [];
  return {
    message: diagnostics.map(({ rendered }) => rendered).join("\n"),
    id: span?.file_name ?? id,
    loc: span && { file: span.file_name, line: span.line_start, column: span.column_start },
    stack: "",
  };
}

function moduleText({ typescript, sourceMap, reflection }: Translation): string {
  const parsed = (json: string) => (json ? `/* @__PURE__ */ JSON.parse(${JSON.stringify(json)})` : "undefined");
  return `${typescript}
export const reflection = ${parsed(reflection)};
export const sourceMap = ${parsed(sourceMap)};
export default wgsl;
`;
}

/** Returns why the file was not written, if it should have been. One that we did not write is never replaced. */
function writeTypes(file: string, text: string): string | undefined {
  const old = fs.existsSync(file) ? fs.readFileSync(file, "utf8") : undefined;
  if (old === text) return undefined;
  if (old !== undefined && !old.startsWith(text.slice(0, text.indexOf("\n")))) return `${file} is not generated`;
  const failure = replaceFiles([[file, toBytes(text)]]);
  return failure && String(failure.error);
}

export default function spirvWeave({ flags = [], sourceMap, types = true }: PluginOptions = {}): Plugin {
  let machine: Promise<Machine> | undefined;
  let serves = false;
  return {
    name: "spirv-weave",
    enforce: "pre",

    configResolved({ command }) {
      serves = command === "serve";
    },

    async resolveId(source, importer) {
      if (!source.endsWith(".spv")) return null;
      const found = await (this as unknown as Context).resolve(source, importer, { skipSelf: true });
      return found?.id.endsWith(".spv") ? found.id + QUERY : null;
    },

    async load(id) {
      if (!id.endsWith(`.spv${QUERY}`)) return null;
      const context = this as unknown as Context;
      const file = id.slice(0, -QUERY.length);
      // The module, flag files and sources alike.
      const watching: Host = (request, operands) => {
        if (request === "read") context.addWatchFile(path.resolve(toText(operands[0])));
        return nodeHost(request, operands);
      };
      machine ??= compileModule().then((module) => new Machine(module));
      const output = file.replace(/spv$/, "wgsl");
      const wanted = outputFlags(output, { typescript: true, reflection: true, sourceMap: sourceMap ?? serves });
      const result = translationOf(runInMemory(await machine, [file, ...wanted, ...flags], watching), output);
      if (!result.ok) return context.error(reportOf(result.diagnostics, file));
      for (const { level, rendered } of result.diagnostics) if (level === "warning") context.warn(rendered);

      // Without the map, so that a build and the server write the same file.
      const declared = moduleText({ ...result, sourceMap: "null" });
      const problem = types && !file.includes("/node_modules/") ? writeTypes(`${file}.ts`, declared) : undefined;
      if (problem) context.warn(`cannot write the types of ${file}: ${problem}`);
      return { code: moduleText(result), map: { mappings: "" } };
    },
  };
}
