// Answers the module's requests with the files, streams and programs of this machine.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import tty from "node:tty";
import { getSystemErrorMap } from "node:util";
import { type Bytes, type Host, type Reply, toText } from "./machine.js";
import { replaceFiles, untilReady, writeAll } from "./node_output.js";

const isWindows = process.platform === "win32";

export function compileModule(): Promise<WebAssembly.Module> {
  return WebAssembly.compile(fs.readFileSync(new URL("./spirv-weave.wasm", import.meta.url)));
}

/** The module splits paths at `/` alone. */
export function withSlashes(text: string): string {
  return isWindows ? text.replaceAll("\\", "/") : text;
}

/** The system's words, without the call and the path that Node adds. */
function problemOf(error: unknown): string {
  const { errno, message } = error as NodeJS.ErrnoException;
  return getSystemErrorMap().get(errno ?? 0)?.[1] ?? message;
}

function lookUp(name: string): Reply {
  const file = name.startsWith("~/") ? path.join(os.homedir(), name.slice(2)) : name;
  try {
    const status = fs.statSync(file);
    if (!status.isFile() && !status.isDirectory()) return ["", "other"];
    return ["", status.isFile() ? "file" : "folder", withSlashes(fs.realpathSync.native(file))];
  } catch (error) {
    return [problemOf(error), "", withSlashes(path.resolve(file))];
  }
}

/** Not readFileSync, since a device or a pipe may never end. */
function read(file: string, limit: number): Bytes {
  const descriptor = file === "-" ? 0 : fs.openSync(file, "r");
  try {
    const chunks: Bytes[] = [];
    for (let left = limit; left > 0; ) {
      const chunk = Buffer.allocUnsafe(Math.min(left, 1 << 16));
      const count = untilReady(() => fs.readSync(descriptor, chunk));
      if (count === 0) break;
      chunks.push(chunk.subarray(0, count));
      left -= count;
    }
    return Buffer.concat(chunks);
  } finally {
    if (file !== "-") fs.closeSync(descriptor);
  }
}

function findProgram(name: string): string {
  const folders = name.includes("/") ? [""] : (process.env.PATH ?? "").split(path.delimiter);
  const endings = isWindows ? ["", ".exe"] : [""];
  const candidates = folders.flatMap((folder) => endings.map((ending) => path.resolve(folder, name + ending)));
  return candidates.find((file) => fs.statSync(file, { throwIfNoEntry: false })?.isFile()) ?? "";
}

/** `file` is in a folder that "temporary folder" made, which goes afterwards. */
function runOnFile(file: string, content: Bytes, program: string, words: string[]): Reply {
  try {
    fs.writeFileSync(file, content);
    const run = spawnSync(program, words, { stdio: ["ignore", "pipe", "pipe"], maxBuffer: 128 << 20 });
    return ["", String(run.status ?? -1), run.error ? problemOf(run.error) : Buffer.concat([run.stdout, run.stderr])];
  } finally {
    fs.rmSync(path.dirname(file), { recursive: true, force: true });
  }
}

function answer(request: string, operands: readonly Bytes[]): Reply {
  const text = (index: number) => toText(operands[index]);
  switch (request) {
    case "look up":
      return lookUp(text(0));
    case "read":
      return ["", read(text(0), Number(text(1)))];
    case "replace": {
      const files = Array.from(
        { length: operands.length / 2 },
        (_, at) => [text(2 * at), operands[2 * at + 1]] as const,
      );
      const failure = replaceFiles(files);
      return failure ? [problemOf(failure.error), failure.file] : [];
    }
    case "create folder":
      fs.mkdirSync(text(0), { recursive: true });
      return [];
    case "print":
      writeAll(Number(text(0)), operands[1]);
      return [];
    case "is terminal":
      return [tty.isatty(Number(text(0))) ? "yes" : ""];
    case "environment":
      return [process.env[text(0)] ?? ""];
    case "find program":
      return [findProgram(text(0))];
    case "temporary folder":
      return ["", withSlashes(fs.mkdtempSync(path.join(os.tmpdir(), "spirv-weave-")))];
    case "run on file":
      return runOnFile(text(0), operands[1], text(2), operands.slice(3).map(toText));
    default:
      return [];
  }
}

export const nodeHost: Host = (request, operands) => {
  try {
    return answer(request, operands);
  } catch (error) {
    return request === "find program" ? [] : [problemOf(error)];
  }
};
