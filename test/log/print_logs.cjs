// Usage: node print_logs.cjs DECODER CASES.json
// Prints as JSON what the compiled log.ts makes of each case: two texts, or an error.
const { readFileSync } = require("node:fs");
const { decodeLog, renderLog } = require(process.argv[2]);

function print({ table, buffer }) {
  try {
    const log = decodeLog(table, Uint8Array.from(Buffer.from(buffer, "hex")).buffer);
    return [renderLog(log), renderLog(log, { all: true })];
  } catch (error) {
    return [error.message];
  }
}

console.log(JSON.stringify(JSON.parse(readFileSync(process.argv[3], "utf8")).map(print)));
