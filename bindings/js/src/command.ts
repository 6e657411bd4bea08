#!/usr/bin/env node
import { plainError } from "./diagnostic.js";
import { Aborted, Machine } from "./machine.js";
import { compileModule, nodeHost, withSlashes } from "./node_host.js";

const words = process.argv.slice(2).map(withSlashes);
try {
  process.exitCode = new Machine(await compileModule()).run(words, nodeHost);
} catch (error) {
  if (!(error instanceof Aborted)) throw error;
  const diagnostic = plainError(error.message);
  const wantsJson = /--message-format[= ]json/.test(words.join(" "));
  process.stderr.write(wantsJson ? `${JSON.stringify(diagnostic)}\n` : diagnostic.rendered);
  process.exitCode = 1;
}
