// Runs the command's WebAssembly module. docs/dev/packaging.md lists what it may ask of a host.

export type Bytes = Uint8Array;
export type Reply = readonly (string | Bytes)[];

/** Answers one request. The operands are views of the module's memory, so a host copies what it keeps. */
export type Host = (request: string, operands: readonly Bytes[]) => Reply;

/** The run ended without an exit status. */
export class Aborted extends Error {}

interface Exports {
  memory: WebAssembly.Memory;
  _initialize(): void;
  run(): number;
}

/** Memory never shrinks, so an instance that has grown beyond this is not kept for the next run. */
const KEPT_BYTES = 64 << 20;

const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
const encoder = new TextEncoder();

export const toText = (bytes: Bytes): string => decoder.decode(bytes);
export const toBytes = (value: string | Bytes): Bytes => (typeof value === "string" ? encoder.encode(value) : value);

class Instance {
  readonly #exports: Exports;
  #host: Host = () => [];
  #reply: Bytes[] = [];

  constructor(module: WebAssembly.Module) {
    // Addresses from 2 GiB up arrive as negative numbers.
    const weave = {
      ask: (strings: number, count: number) => this.#ask(strings >>> 0, count),
      take: (index: number, buffer: number) => this.#take(index, buffer >>> 0),
    };
    this.#exports = new WebAssembly.Instance(module, { weave }).exports as unknown as Exports;
    this.#exports._initialize();
  }

  get bytes(): number {
    return this.#exports.memory.buffer.byteLength;
  }

  run(host: Host): number {
    this.#host = host;
    const status = this.#exports.run();
    this.#host = () => [];
    this.#reply = [];
    return status;
  }

  #ask(strings: number, count: number): number {
    const { buffer } = this.#exports.memory;
    const pairs = new Uint32Array(buffer, strings, 2 * count);
    const [name, ...operands] = Array.from(
      { length: count },
      (_, index) => new Uint8Array(buffer, pairs[2 * index], pairs[2 * index + 1]),
    );
    const request = toText(name);
    if (request === "out of memory") throw new Aborted(request);
    const reply = request === "time" ? [String(Math.round(performance.now() * 1e6))] : this.#host(request, operands);
    this.#reply = reply.map(toBytes);
    return reply.length;
  }

  #take(index: number, buffer: number): number {
    if (buffer !== 0) new Uint8Array(this.#exports.memory.buffer).set(this.#reply[index], buffer);
    return this.#reply[index].length;
  }
}

export class Machine {
  readonly #module: WebAssembly.Module;
  #idle: Instance | undefined;

  constructor(module: WebAssembly.Module) {
    this.#module = module;
  }

  /** Returns the command's exit status, or throws `Aborted`. Either way the next run starts clean. */
  run(words: readonly string[], host: Host): number {
    try {
      const instance = this.#idle ?? new Instance(this.#module);
      this.#idle = undefined;
      const status = instance.run((request, operands) => (request === "arguments" ? words : host(request, operands)));
      if (instance.bytes <= KEPT_BYTES) this.#idle = instance;
      return status;
    } catch (error) {
      // Engines throw a RangeError when they have no memory or no stack left.
      if (error instanceof RangeError) throw new Aborted(`out of memory: ${error.message}`);
      if (error instanceof WebAssembly.RuntimeError) throw new Aborted(`internal error: ${error.message}`);
      throw error;
    }
  }
}
