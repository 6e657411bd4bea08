// One run of the command whose outputs stay in memory.
import { type Diagnostic, parseDiagnostics, plainError } from "./diagnostic.js";
import { Aborted, type Bytes, type Host, type Machine, toBytes, toText } from "./machine.js";

export interface Run {
  ok: boolean;
  diagnostics: Diagnostic[];
  stdout: string;
  /** What it would have written, by path. */
  outputs: Map<string, Bytes>;
}

/** Without `.` and `..`, from the root. */
function normalized(path: string): string {
  const parts: string[] = [];
  for (const part of path.split("/")) {
    if (part === "..") parts.pop();
    else if (part !== "" && part !== ".") parts.push(part);
  }
  return `/${parts.join("/")}`;
}

/** A host with nothing but these files. The current folder is the root, and the file `-` is standard input. */
export function hostOfFiles(files: Iterable<readonly [string, string | Bytes]>): Host {
  const contents = new Map(Array.from(files, ([path, content]) => [normalized(path), content]));
  const missing = "No such file or directory";
  return (request, operands) => {
    if (request !== "look up" && request !== "read") return [];
    const path = normalized(toText(operands[0]));
    const content = contents.get(path);
    if (request === "read") {
      return content === undefined ? [missing] : ["", toBytes(content).subarray(0, Number(toText(operands[1])))];
    }
    const isFolder = path === "/" || [...contents.keys()].some((other) => other.startsWith(`${path}/`));
    return content !== undefined ? ["", "file", path] : isFolder ? ["", "folder", path] : [missing, "", path];
  };
}

/** `files` answers the requests that read. `words` ask for messages as JSON. */
export function runInMemory(machine: Machine, words: readonly string[], files: Host): Run {
  const streams: Record<string, string> = { 1: "", 2: "" };
  const outputs = new Map<string, Bytes>();
  const host: Host = (request, operands) => {
    if (request === "look up" || request === "read") return files(request, operands);
    if (request === "print") streams[toText(operands[0])] += toText(operands[1]);
    for (let at = 0; request === "replace" && at < operands.length; at += 2) {
      outputs.set(toText(operands[at]), operands[at + 1].slice());
    }
    return [];
  };
  try {
    const ok = machine.run(words, host) === 0;
    const diagnostics = parseDiagnostics(streams[2]);
    if (!ok && diagnostics.length === 0) diagnostics.push(plainError(streams[2].trim().replace(/^error: /, "")));
    return { ok, diagnostics, stdout: streams[1], outputs };
  } catch (error) {
    if (!(error instanceof Aborted)) throw error;
    return { ok: false, diagnostics: [plainError(error.message)], stdout: "", outputs: new Map() };
  }
}
