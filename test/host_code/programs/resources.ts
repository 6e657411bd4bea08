import { createLog, matrix, pipelines, renderLog, type vec2, type vec3 } from "./resources.wgsl.js";
import { dispatch, expectEqual, expectRangeError, texel } from "./support.js";

export async function run(device: GPUDevice) {
  const { buffers, create } = pipelines.main;
  const sampler = device.createSampler();
  const layer = (red: number) => ({ texture: texel(device, "r8unorm", [red]), sampler });
  const resources = {
    albedo: { texture: texel(device, "r8unorm", [10]), sampler },
    shadow: {
      texture: texel(device, "depth16unorm", [0, 128]),
      comparisonSampler: device.createSampler({ compare: "less" }),
    },
    plain: texel(device, "r8unorm", [30]),
    nearest: sampler,
    layers: [layer(40), layer(50), layer(60)] as const,
    texels: buffers.texels.create(device, [
      [1, 2],
      [3, 4.5],
    ]),
    push: buffers.push.create(device, { bias: 0, index: 0 }),
    Results: buffers.Results.create(device, { values: new Float32Array(9) }),
    log: createLog(device),
  };
  resources.push.write({ bias: 0.5, index: 1 });
  const main = await create(device, { overrides: { steps: 3, gain: 2, flips: true, wide: -(5n << 32n) + 6n } });
  dispatch(device, (pass) => main.set(pass, main.createBindGroups(resources)));

  // biome-ignore lint/suspicious/noTemplateCurlyInString: it has to stay text
  expectEqual(renderLog(await resources.log.read()).includes('index 1 `${0}` "é"'), true);
  expectEqual(renderLog(await resources.log.read()), "");
  expectRangeError(() => resources.Results.write({ values: [1] }));
  expectRangeError(() => buffers.Results.encode({ values: [] }));
  expectRangeError(() => buffers.push.encode({ bias: 0, index: -1 }));

  const padded: vec2<vec3<number>> = matrix(2, 3, new Float32Array([1, 2, 3, 0, 4, 5, 6, 0]));
  expectEqual(padded.flat(), [1, 2, 3, 4, 5, 6]);
  expectRangeError(() => matrix(4, 4, new Float32Array(9)));

  // Never called: each line must fail to compile.
  void (() => {
    // @ts-expect-error
    main.createBindGroups({ ...resources, plian: resources.plain });
    // @ts-expect-error
    main.createBindGroups({ ...resources, push: resources.Results });
    // @ts-expect-error
    main.createBindGroups({ ...resources, shadow: resources.albedo });
    // @ts-expect-error
    main.createBindGroups({ ...resources, layers: [layer(40), layer(50)] });
    // @ts-expect-error
    main.createBindGroup(2, {});
    // @ts-expect-error
    main.setPushConstants(device.createCommandEncoder().beginComputePass(), { bias: 0, index: 0 });
    // @ts-expect-error
    buffers.push.create(device, { bias: 0 });
    // @ts-expect-error
    buffers.Results.create(device, { values: new Uint32Array(9) });
    // @ts-expect-error
    buffers.texels.create(device, [[1, 2, 3]]);
    // @ts-expect-error
    create(device, { overrides: { step: 3 } });
    // @ts-expect-error
    create(device, { overrides: { wide: 3 } });
  });
  return (await resources.Results.read()).values;
}
