export function dispatch(device: GPUDevice, prepare: (pass: GPUComputePassEncoder) => void) {
  const encoder = device.createCommandEncoder();
  const pass = encoder.beginComputePass();
  prepare(pass);
  pass.dispatchWorkgroups(1);
  pass.end();
  device.queue.submit([encoder.finish()]);
}

export function expectEqual<T>(actual: T, expected: NoInfer<T>) {
  const show = (value: T) => JSON.stringify(value, (_, part) => (typeof part === "bigint" ? `${part}n` : part));
  if (show(actual) !== show(expected)) throw new Error(`${show(actual)} is not ${show(expected)}`);
}

export function expectRangeError(work: () => void) {
  try {
    work();
  } catch (error) {
    if (error instanceof RangeError) return;
    throw error;
  }
  throw new Error(`${work} did not throw`);
}

const COPY_TARGET_AND_BINDING = 2 | 4;

/** A view of one texel. */
export function texel(device: GPUDevice, format: GPUTextureFormat, bytes: number[]) {
  const texture = device.createTexture({ size: [1, 1], format, usage: COPY_TARGET_AND_BINDING });
  device.queue.writeTexture({ texture }, new Uint8Array(bytes), {}, [1, 1]);
  return texture.createView();
}
