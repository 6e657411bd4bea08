// Usage: node watch_console.cjs DECODER CASES.json
// Prints as JSON what a debugger's console gets from `printLog`: each entry, and its stack as source maps resolve it.
const { readFileSync } = require("node:fs");
const { Session } = require("node:inspector");
const { TraceMap, originalPositionFor, sourceContentFor } = require("@jridgewell/trace-mapping");
const { decodeLog, printLog } = require(process.argv[2]);

const [{ table, buffer, sourceMap }] = JSON.parse(readFileSync(process.argv[3], "utf8"));
const maps = new Map();
const entries = [];

function resolve({ functionName, scriptId, lineNumber, columnNumber }) {
  if (!maps.has(scriptId)) return [];
  const map = maps.get(scriptId);
  const { source, line, column } = originalPositionFor(map, { line: lineNumber + 1, column: columnNumber });
  return [[functionName, source, line, column + 1, sourceContentFor(map, source)]];
}

const session = new Session();
session.connect();
session.on("Debugger.scriptParsed", ({ params: { scriptId, sourceMapURL } }) => {
  if (sourceMapURL?.startsWith("data:")) maps.set(scriptId, new TraceMap(atob(sourceMapURL.split(",")[1])));
});
session.on("Runtime.consoleAPICalled", ({ params: { type, args, stackTrace } }) => {
  const isLinked = maps.has(stackTrace.callFrames[0].scriptId);
  entries.push({
    type,
    arguments: args.map(({ value }) => value),
    stack: isLinked ? stackTrace.callFrames.flatMap(resolve) : [],
  });
});
session.post("Debugger.enable");
session.post("Runtime.enable");

// This console reports to the debugger alone.
globalThis.console = require("node:inspector").console;
printLog(decodeLog(table, Uint8Array.from(Buffer.from(buffer, "hex")).buffer), { sourceMap });
process.stdout.write(JSON.stringify(entries));
