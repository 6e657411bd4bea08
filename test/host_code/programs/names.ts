import { pipelines } from "./names.wgsl.js";
import { dispatch } from "./support.js";

export async function run(device: GPUDevice) {
  const value = { match: 1, match_2: 2, _proto__: { _0: 3 }, gr_e: { self_: 4 }, a_throw_1: [5] };
  const buffer = pipelines.type_.buffers.constructor_.create(device, value);
  const pipeline = await pipelines.type_.create(device);
  dispatch(device, (pass) => pipeline.set(pass, pipeline.createBindGroups({ constructor_: buffer })));
  const read = await buffer.read();
  return [read.match, read.match_2, read._proto__._0, read.gr_e.self_, ...read.a_throw_1];
}
