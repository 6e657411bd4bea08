// trace.cjs MAP: prints every segment as an independent reader sees it. Lines start at 1, and columns at 0.
const { readFileSync } = require("node:fs");
const { TraceMap, eachMapping } = require("@jridgewell/trace-mapping");

const segments = [];
eachMapping(new TraceMap(readFileSync(process.argv[2], "utf8")), (segment) => segments.push(segment));
console.log(JSON.stringify(segments));
