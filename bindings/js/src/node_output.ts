// Writes the command's outputs, so that a failure leaves the old files as they were.
import { randomUUID } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import type { Bytes } from "./machine.js";

/** A standard stream may have been left non-blocking by the program that shares it. */
export function untilReady(transfer: () => number): number {
  for (;;) {
    try {
      return transfer();
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      if (code === "EOF") return 0; // A closed pipe, on Windows.
      if (code !== "EAGAIN") throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5);
    }
  }
}

export function writeAll(descriptor: number, bytes: Bytes): void {
  for (let at = 0; at < bytes.length; ) at += untilReady(() => fs.writeSync(descriptor, bytes, at));
}

/** The descriptor that `file` stands for, or else the file that writing to it would change. */
function targetOf(file: string): number | string {
  if (file === "-") return 1;
  let target = file;
  for (let links = 0; links < 40; links++) {
    const descriptor = /^\/(?:dev|proc\/self)\/fd\/(\d+)$/.exec(path.resolve(target));
    if (descriptor) return Number(descriptor[1]);
    if (!fs.lstatSync(target, { throwIfNoEntry: false })?.isSymbolicLink()) break;
    target = path.resolve(fs.realpathSync(path.dirname(target)), fs.readlinkSync(target));
  }
  return target;
}

/** Renames each file into its place once all are complete. Devices, pipes and descriptors are written directly. */
export function replaceFiles(
  files: readonly (readonly [string, Bytes])[],
): { file: string; error: unknown } | undefined {
  const pending: { file: string; temporary: string; target: string }[] = [];
  let current = "";
  try {
    for (const [file, bytes] of files) {
      current = file;
      const target = targetOf(file);
      const old = typeof target === "string" ? fs.statSync(target, { throwIfNoEntry: false }) : undefined;
      if (typeof target === "number") {
        writeAll(target, bytes);
      } else if (old && !old.isFile()) {
        fs.writeFileSync(target, bytes);
      } else {
        const temporary = path.join(path.dirname(target), `.spirv-weave-${randomUUID()}.tmp`);
        pending.push({ file, temporary, target });
        fs.writeFileSync(temporary, bytes, { flag: "wx", mode: old?.mode });
      }
    }
    for (const { file, temporary, target } of pending) {
      current = file;
      fs.renameSync(temporary, target);
    }
    return undefined;
  } catch (error) {
    for (const { temporary } of pending) if (fs.existsSync(temporary)) fs.rmSync(temporary);
    return { file: current, error };
  }
}
