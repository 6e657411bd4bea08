// Reads a list of [method, ...arguments] as JSON, and prints the results. {"file": PATH} stands for that file's bytes.
import fs from "node:fs";
import { load } from "spirv-weave";

const calls = JSON.parse(fs.readFileSync(0, "utf8"), (_, value) => (value?.file ? fs.readFileSync(value.file) : value));
const weave = await load();
console.log(JSON.stringify(calls.map(([method, ...operands]) => weave[method](...operands))));
