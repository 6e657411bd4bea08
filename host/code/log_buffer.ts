import { decodeLog, type Log, type LogOptions, type LogTable, printLog } from "./log.js";
import { runtime } from "./runtime.js";

/** The buffer that shaders write their panics and messages to. */
export class LogBuffer {
  readonly device: GPUDevice;
  readonly buffer: GPUBuffer;
  readonly table: LogTable;

  constructor(device: GPUDevice, table: LogTable, size: number) {
    const { storage, copySource, copyTarget } = runtime.flags;
    this.device = device;
    this.buffer = device.createBuffer({ label: "log", size, usage: storage | copySource | copyTarget });
    this.table = table;
  }

  /** What the work that has been submitted logs. The buffer is then empty for the next. */
  async read(): Promise<Log> {
    const { buffer } = this;
    const range = { buffer, offset: 0, size: buffer.size };
    return decodeLog(this.table, await runtime.download(this.device, range, (encoder) => encoder.clearBuffer(buffer)));
  }

  /** As `read`, and prints it to the console. */
  async print(options?: LogOptions): Promise<Log> {
    const log = await this.read();
    printLog(log, options);
    return log;
  }
}
