// Creates a job's buffers, textures and samplers, and reads them back.
"use strict";

const ROW_ALIGNMENT = 256;

class Resources {
  #device;
  #owned = [];
  #readbacks = [];

  constructor(device) {
    this.#device = device;
  }

  #own(resource) {
    this.#owned.push(resource);
    return resource;
  }

  buffer(data) {
    const { STORAGE, UNIFORM, VERTEX, COPY_SRC, COPY_DST } = GPUBufferUsage;
    const usage = STORAGE | UNIFORM | VERTEX | COPY_SRC | COPY_DST;
    const buffer = this.#own(this.#device.createBuffer({ size: data.length, usage }));
    this.#device.queue.writeBuffer(buffer, 0, new Uint8Array(data));
    return buffer;
  }

  // `levels` holds the `data` and `size` of each mip level that has contents.
  texture({ format, size, dimension = "2d", levels = [], sampleCount = 1 }, usage) {
    const texture = this.#device.createTexture({
      format,
      size,
      sampleCount,
      dimension: dimension === "1d" || dimension === "3d" ? dimension : "2d",
      mipLevelCount: Math.max(1, levels.length),
      usage: usage | GPUTextureUsage.COPY_SRC | GPUTextureUsage.COPY_DST,
    });
    levels.forEach(({ data, size }, mipLevel) => {
      const layout = { bytesPerRow: data.length / (size[1] * size[2]), rowsPerImage: size[1] };
      this.#device.queue.writeTexture({ texture, mipLevel }, new Uint8Array(data), layout, size);
    });
    return this.#own(texture);
  }

  // Repeats at the edges, as ../vulkan_runner's does.
  sampler({ linear, compares }) {
    const filter = linear ? "linear" : "nearest";
    return this.#device.createSampler({
      addressModeU: "repeat",
      addressModeV: "repeat",
      addressModeW: "repeat",
      magFilter: filter,
      minFilter: filter,
      mipmapFilter: filter,
      ...(compares && { compare: "less" }),
    });
  }

  #staging(slot, rows, rowBytes, pitch) {
    const usage = GPUBufferUsage.COPY_DST | GPUBufferUsage.MAP_READ;
    const buffer = this.#own(this.#device.createBuffer({ size: rows * pitch, usage }));
    this.#readbacks.push({ slot, buffer, rows, rowBytes, pitch });
    return buffer;
  }

  readBuffer(encoder, slot, buffer) {
    encoder.copyBufferToBuffer(buffer, 0, this.#staging(slot, 1, buffer.size, buffer.size), 0, buffer.size);
  }

  readTexture(encoder, slot, texture, texelSize) {
    const { width, height, depthOrArrayLayers: depth } = texture;
    const bytesPerRow = Math.ceil((width * texelSize) / ROW_ALIGNMENT) * ROW_ALIGNMENT;
    const buffer = this.#staging(slot, height * depth, width * texelSize, bytesPerRow);
    encoder.copyTextureToBuffer({ texture }, { buffer, bytesPerRow, rowsPerImage: height }, [width, height, depth]);
  }

  // Pairs of a slot and its bytes, once the encoder has been submitted.
  async results() {
    await Promise.all(this.#readbacks.map(({ buffer }) => buffer.mapAsync(GPUMapMode.READ)));
    return this.#readbacks.map(({ slot, buffer, rows, rowBytes, pitch }) => {
      const padded = new Uint8Array(buffer.getMappedRange());
      const packed = new Uint8Array(rows * rowBytes);
      for (let row = 0; row < rows; row++) {
        packed.set(padded.subarray(row * pitch, row * pitch + rowBytes), row * rowBytes);
      }
      return [slot, packed.buffer];
    });
  }

  destroy() {
    for (const resource of this.#owned) resource.destroy();
  }
}

module.exports = { Resources };
