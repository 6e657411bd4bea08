// The API. Each call is one run of the command on files in memory, so both give the same bytes.
import { type Diagnostic, parseDiagnostics, plainError } from "./diagnostic.js";
import { type Bytes, Machine, toText } from "./machine.js";
import { hostOfFiles, type Run, runInMemory } from "./memory_run.js";

export type Binary = ArrayBuffer | ArrayBufferView;

export interface Module {
  /** What messages and the source map call it, such as `sky.spv`. */
  name: string;
  /** A SPIR-V binary. */
  bytes: Binary;
}

export interface Options {
  /** As the command takes them, one argument each. */
  flags?: readonly string[];
  /** By path, the files that flags name: those of `-Oconfig`, and sources below `--source-root`. */
  files?: Readonly<Record<string, string | Binary>>;
}

export interface TranslateOptions extends Options {
  /** What the source map calls the WGSL. By default, the first module's name with `.wgsl`. */
  outputName?: string;
  sourceMap?: boolean;
  reflection?: boolean;
  /** The page with source and WGSL side by side. */
  html?: boolean;
  typescript?: boolean;
  rust?: boolean;
}

/** Bad input and a lack of memory are failures. No call throws for them. */
export interface Failure {
  ok: false;
  diagnostics: Diagnostic[];
}

export interface Success {
  ok: true;
  diagnostics: Diagnostic[];
}

/** Each text is that of the command's file, and empty unless it was asked for. */
export interface Translation extends Success {
  wgsl: string;
  sourceMap: string;
  reflection: string;
  html: string;
  typescript: string;
  rust: string;
}

/** What `explain` needs of a GPUCompilationInfo. */
export interface CompilationInfo {
  messages: readonly { type: string; message: string; lineNum: number; linePos: number; length?: number }[];
}

export interface DecodedLog extends Success {
  /** Empty if nothing has panicked or printed. */
  text: string;
}

const COMPANIONS = [
  ["sourceMap", "--source-map", ".map"],
  ["reflection", "--reflect", ".json"],
  ["html", "--html", ".html"],
  ["typescript", "--typescript", ".ts"],
  ["rust", "--rust", ".rs"],
] as const;

const JSON_MESSAGES = "--message-format=json";

function contentOf(content: string | Binary): string | Bytes {
  if (typeof content === "string") return content;
  return ArrayBuffer.isView(content)
    ? new Uint8Array(content.buffer, content.byteOffset, content.byteLength)
    : new Uint8Array(content);
}

/** So that the command takes it for neither a flag nor a subcommand. */
function asOperand(name: string): string {
  return name.startsWith("-") || !name.includes(".") ? `./${name}` : name;
}

function asModule(input: Module | Binary): Module {
  return "name" in input ? input : { name: "shader.spv", bytes: input };
}

/** The arguments for writing WGSL and its companions. */
export function outputFlags(output: string, options: TranslateOptions): string[] {
  const companions = COMPANIONS.filter(([key]) => options[key]).map(([, flag]) => flag);
  return [JSON_MESSAGES, "--format=wgsl", "-o", output, ...companions];
}

export function translationOf({ ok, diagnostics, outputs }: Run, output: string): Translation | Failure {
  if (!ok) return { ok, diagnostics };
  const text = (extension: string) => toText(outputs.get(output + extension) ?? new Uint8Array());
  const [sourceMap, reflection, html, typescript, rust] = COMPANIONS.map(([, , extension]) => text(extension));
  return { ok, diagnostics, wgsl: text(""), sourceMap, reflection, html, typescript, rust };
}

export class Weave {
  readonly #machine: Machine;

  /** `module` is the package's `spirv-weave.wasm`, compiled. `load` finds it for you. */
  constructor(module: WebAssembly.Module) {
    this.#machine = new Machine(module);
  }

  translate(input: Module | Binary, options: TranslateOptions = {}): Translation | Failure {
    return this.#translate([], [asModule(input)], options);
  }

  /** Several modules as one WGSL file, with one plan for their bindings. */
  link(inputs: readonly Module[], options: TranslateOptions = {}): Translation | Failure {
    return this.#translate(["link"], inputs, options);
  }

  /** All that keeps the modules from becoming WGSL, and each default limit that they pass. */
  check(inputs: Module | Binary | readonly Module[], options: Options = {}): Success | Failure {
    const modules = Array.isArray(inputs) ? inputs : [asModule(inputs as Module | Binary)];
    const { ok, diagnostics } = this.#runOn(modules, ["check", JSON_MESSAGES], options);
    return { ok, diagnostics };
  }

  /** Where in the source a place in the WGSL comes from, or each message of a browser, naga, wgpu or Tint. */
  explain(
    sourceMap: string,
    subject: { line: number; column?: number } | CompilationInfo | string,
    options: Options = {},
  ): Success | Failure {
    const words = ["explain", JSON_MESSAGES, "shader.wgsl.map"];
    let log = "";
    if (typeof subject === "string") log = subject;
    // A browser's objects have their members on their prototype, which only a list of keys makes JSON see.
    else if ("messages" in subject)
      log = JSON.stringify(subject, ["messages", "type", "message", "lineNum", "linePos", "length"]);
    else words.push(subject.column ? `${subject.line}:${subject.column}` : `${subject.line}`);
    const { ok, diagnostics, stdout } = this.#run(words, options, { "shader.wgsl.map": sourceMap, "-": log });
    return { ok, diagnostics: [...parseDiagnostics(stdout), ...diagnostics] };
  }

  /** What a shader wrote to `buffer` under `--log`, as Rust prints a panic. `all` lists every invocation. */
  decode(reflection: string, buffer: Binary, { all = false } = {}): DecodedLog | Failure {
    const words = ["decode", ...(all ? ["--all"] : []), "reflection.json", "log.bin"];
    const { ok, diagnostics, stdout } = this.#run(words, {}, { "reflection.json": reflection, "log.bin": buffer });
    return ok ? { ok, diagnostics, text: stdout } : { ok, diagnostics };
  }

  #translate(command: string[], modules: readonly Module[], options: TranslateOptions): Translation | Failure {
    const stem = (modules[0]?.name ?? "shader").replace(/\.[^./]*$/, "");
    const output = asOperand(options.outputName ?? `${stem}.wgsl`);
    return translationOf(this.#runOn(modules, [...command, ...outputFlags(output, options)], options), output);
  }

  #runOn(modules: readonly Module[], words: string[], options: Options): Run {
    const names = modules.map(({ name }) => asOperand(name));
    const twice = names.find((name, index) => names.indexOf(name) !== index);
    if (twice !== undefined) {
      return {
        ok: false,
        diagnostics: [plainError(`two modules are named \`${twice}\``)],
        stdout: "",
        outputs: new Map(),
      };
    }
    const inputs = Object.fromEntries(modules.map(({ bytes }, index) => [names[index], bytes]));
    return this.#run([...words, ...names], options, inputs);
  }

  #run(words: string[], { flags = [], files = {} }: Options, inputs: Record<string, string | Binary>): Run {
    const entries = [...Object.entries(files), ...Object.entries(inputs)];
    const host = hostOfFiles(entries.map(([path, content]) => [path, contentOf(content)]));
    return runInMemory(this.#machine, [...words, ...flags], host);
  }
}
