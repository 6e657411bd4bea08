/** One conversion of a format string. `conversion` is printf's letter, or `r` for a float as Rust's `{}` prints it. */
export interface LogValue {
  readonly conversion: string;
  readonly bits: number;
  readonly components?: number;
  readonly flags?: string;
  readonly width?: number;
  readonly precision?: number;
}

/** Lines and columns start at 1, and 0 means not known. */
export interface LogFrame {
  readonly function: string;
  readonly file: string;
  readonly line: number;
  readonly column: number;
}

/** A place in the shader that panics or prints. */
export interface LogSite {
  readonly kind: "panic" | "abort" | "print";
  readonly stage: "compute" | "fragment";
  readonly message: readonly (string | LogValue)[];
  /** The place itself, then each call that led there. */
  readonly frames: readonly LogFrame[];
}

/** The key `log` of the reflection file. */
export interface LogTable {
  readonly version: number;
  readonly id: number;
  readonly argumentWords: number;
  readonly sites: readonly LogSite[];
}

export interface LogRecord {
  readonly site: LogSite;
  /** The global invocation id, or the pixel's x and y and a 0. */
  readonly invocation: readonly [number, number, number];
  /** As the shader has it. `renderLog` makes it safe to print. */
  readonly message: string;
}

export interface Log {
  readonly table: LogTable;
  /** In the order in which they were written. Those from a full log come last: at most one for each site. */
  readonly records: readonly LogRecord[];
  /** How often each site was reached, for those that were. */
  readonly counts: ReadonlyMap<LogSite, number>;
  /** How many records found no room. */
  readonly lost: number;
  /** In bytes, a buffer that would have lost none. */
  readonly sizeNeeded: number;
}

export interface LogOptions {
  /** Shows every panic, and not one for each place. */
  all?: boolean;
  /**
   * The parsed source map of the WGSL. With it, a browser's console links each entry and its stack to the source. That
   * takes `eval`, and is left out where a content security policy forbids it.
   */
  sourceMap?: { readonly sources: readonly string[]; readonly sourcesContent?: readonly (string | null)[] };
}

/** `value / unit`, rounded to nearest with ties to even, as C does. JavaScript's `toFixed` rounds ties up. */
function logRound(value: bigint, unit: bigint): bigint {
  const quotient = value / unit;
  return quotient + (2n * (value % unit) + (quotient & 1n) > unit ? 1n : 0n);
}

/** `digits` with `places` of them after the point. */
function logPoint(digits: bigint, places: number): string {
  if (places <= 0) return `${digits * 10n ** BigInt(-places)}`;
  const text = `${digits}`.padStart(places + 1, "0");
  return `${text.slice(0, -places)}.${text.slice(-places)}`;
}

function logTrimZeros(text: string): string {
  return text.includes(".") ? text.replace(/\.?0*$/, "") : text;
}

/** A finite float without its sign, which is `mantissa * 2 ** exponent`, in each of printf's forms. */
class LogFloat {
  readonly #fractionBits: number;
  readonly #mantissa: bigint;
  readonly #exponent: number;
  /** The next float below is half as far away as the next above. */
  readonly #startsBinade: boolean;
  /** `#quarter / 10 ** #places` is a quarter of the mantissa's unit. */
  readonly #quarter: bigint;
  readonly #places: number;

  constructor(magnitude: bigint, width: number) {
    const [fractionBits, bias] = width === 32 ? [23, 127] : [52, 1023];
    const biased = Number(magnitude >> BigInt(fractionBits));
    const fraction = BigInt.asUintN(fractionBits, magnitude);
    this.#fractionBits = fractionBits;
    this.#mantissa = biased ? fraction + (1n << BigInt(fractionBits)) : fraction;
    this.#exponent = Math.max(biased, 1) - bias - fractionBits;
    this.#startsBinade = biased > 1 && fraction === 0n;
    this.#places = Math.max(2 - this.#exponent, 0);
    this.#quarter = this.#places ? 5n ** BigInt(this.#places) : 1n << BigInt(this.#exponent - 2);
  }

  /** The value times `10 ** places`, rounded. */
  #scaled(places: number): bigint {
    const exact = 4n * this.#mantissa * this.#quarter;
    const shift = BigInt(places - this.#places);
    return shift >= 0n ? exact * 10n ** shift : logRound(exact, 10n ** -shift);
  }

  /** The power of ten of the first digit, once the value is rounded to `precision` more. */
  #power(precision: number): number {
    if (this.#mantissa === 0n) return 0;
    const power = `${this.#scaled(this.#places)}`.length - 1 - this.#places;
    return power + `${this.#scaled(precision - power)}`.length - precision - 1;
  }

  fixed(precision: number): string {
    return logPoint(this.#scaled(precision), precision);
  }

  scientific(precision: number, trim = (text: string) => text): string {
    const power = this.#power(precision);
    const digits = trim(logPoint(this.#scaled(precision - power), precision));
    return `${digits}e${power < 0 ? "-" : "+"}${`${Math.abs(power)}`.padStart(2, "0")}`;
  }

  general(digits: number): string {
    const precision = Math.max(digits - 1, 0);
    const power = this.#power(precision);
    if (power < -4 || power > precision) return this.scientific(precision, logTrimZeros);
    return logTrimZeros(this.fixed(precision - power));
  }

  /** As C prints the double of this value. */
  hexadecimal(precision: number | undefined): string {
    const shift = this.#fractionBits === 52 ? 0 : 53 - this.#mantissa.toString(2).length;
    const power = this.#mantissa ? this.#exponent - shift + 52 : 0;
    const places = precision ?? 13;
    const scaled = logRound(this.#mantissa << BigInt(shift + 4 * places), 1n << 52n);
    const digits = scaled.toString(16).padStart(places + 1, "0");
    const text = places ? `${digits[0]}.${digits.slice(1)}` : digits;
    return `${precision === undefined ? logTrimZeros(text) : text}p${power < 0 ? "" : "+"}${power}`;
  }

  /** As Rust's `{}`: the fewest digits that read back as the same float. */
  shortest(): string {
    const exact = this.#scaled(this.#places);
    const slack = this.#mantissa & 1n ? 0n : 1n;
    for (let unit = 10n ** BigInt(`${exact}`.length); ; unit /= 10n) {
      const below = exact % unit;
      const fitsBelow = below < (this.#startsBinade ? 1n : 2n) * this.#quarter + slack;
      const fitsAbove = unit - below < 2n * this.#quarter + slack;
      if (!fitsBelow && !fitsAbove) continue;
      const roundsUp = fitsAbove && (!fitsBelow || 2n * below >= unit);
      return logTrimZeros(logPoint(exact - below + (roundsUp ? unit : 0n), this.#places));
    }
  }
}

/** A number before it is padded. Zeros go between `prefix` and `digits`. */
interface LogNumber {
  isNegative: boolean;
  prefix: string;
  digits: string;
  takesZeros: boolean;
}

function logInteger({ bits: width, flags = "", precision }: LogValue, letter: string, bits: bigint): LogNumber {
  const value = letter === "d" ? BigInt.asIntN(width, bits) : bits;
  const digits = value ? (value < 0n ? -value : value).toString(letter === "x" ? 16 : letter === "o" ? 8 : 10) : "";
  const showsBase = flags.includes("#");
  return {
    isNegative: value < 0n,
    prefix: showsBase && letter === "x" && value ? "0x" : "",
    digits: (showsBase && letter === "o" ? `0${digits}` : digits).padStart(precision ?? 1, "0"),
    takesZeros: precision === undefined,
  };
}

function logFloat({ bits: width, precision }: LogValue, letter: string, bits: bigint): LogNumber {
  const magnitude = BigInt.asUintN(width - 1, bits);
  const infinity = width === 32 ? 0xffn << 23n : 0x7ffn << 52n;
  // GPUs differ in the sign that they give a NaN.
  const isNegative = magnitude !== bits && magnitude <= infinity;
  if (magnitude >= infinity) {
    const digits = magnitude === infinity ? "inf" : letter === "r" ? "NaN" : "nan";
    return { isNegative, prefix: "", digits, takesZeros: false };
  }
  const real = new LogFloat(magnitude, width);
  const finite = (digits: string, prefix = "") => ({ isNegative, prefix, digits, takesZeros: true });
  if (letter === "r") return finite(real.shortest());
  if (letter === "a") return finite(real.hexadecimal(precision), "0x");
  return finite(real[letter === "f" ? "fixed" : letter === "e" ? "scientific" : "general"](precision ?? 6));
}

function logScalar(value: LogValue, bits: bigint): string {
  const { conversion, flags = "", width = 0 } = value;
  const letter = conversion.toLowerCase();
  const { isNegative, prefix, digits, takesZeros } = ("duox".includes(letter) ? logInteger : logFloat)(
    value,
    letter,
    bits,
  );
  const start = (isNegative ? "-" : flags.includes("+") && !"uox".includes(letter) ? "+" : "") + prefix;
  const zeros = takesZeros && flags.includes("0") && !flags.includes("-") ? width - start.length : 0;
  const text = (start + digits.padStart(zeros, "0"))[flags.includes("-") ? "padEnd" : "padStart"](width);
  return letter === conversion ? text : text.toUpperCase();
}

/** The message of `site`, with the values that start at byte `start`. */
function logMessage(site: LogSite, view: DataView, start: number): string {
  let at = start;
  const take = (value: LogValue) => {
    const bits = value.bits === 64 ? view.getBigUint64(at, true) : BigInt(view.getUint32(at, true));
    at += value.bits / 8;
    return logScalar(value, bits);
  };
  const format = (value: LogValue) => Array.from({ length: value.components ?? 1 }, () => take(value)).join(", ");
  return site.message.map((piece) => (typeof piece === "string" ? piece : format(piece))).join("");
}

/** What a shader wrote to `bytes`, the whole of its log. Throws if that is short, damaged or another shader's. */
export function decodeLog(table: LogTable, bytes: ArrayBuffer): Log {
  const [signature, headerBytes, checksumFactor] = [0x01474c57, 16, 16777619];
  const { sites } = table;
  const view = new DataView(bytes);
  const recordBytes = 4 * (5 + table.argumentWords);
  // Each site has a count of the records that found the log full, and room for the first of those.
  const offsetOf = (slot: number) => headerBytes + 8 * sites.length + slot * recordBytes;
  const sizeFor = (count: number) => offsetOf(sites.length + count);
  const word = (at: number) => view.getUint32(at, true);
  const isBlank = (start: number, end: number) => !new Uint8Array(bytes, start, end - start).some(Boolean);
  const damaged = (reason: string) => new Error(`the log is damaged: ${reason}`);
  const expectSize = (size: number, claim: string) => {
    if (bytes.byteLength < size) {
      throw new Error(`the buffer is too short: it has ${bytes.byteLength} bytes, and ${claim} ${size}`);
    }
  };
  const records: LogRecord[] = [];
  const counts = new Map<LogSite, number>();
  const readRecord = (slot: number, count: number) => {
    const [start, end] = [offsetOf(slot), offsetOf(slot + 1) - 4];
    let checksum = table.id;
    for (let at = start; at < end; at += 4) checksum = Math.imul(checksum ^ word(at), checksumFactor) >>> 0;
    const site = sites[word(start)];
    if (checksum !== word(end) || !site || (slot < sites.length && word(start) !== slot)) {
      throw damaged(`the record at byte ${start} is not one that the shader wrote`);
    }
    const invocation = [word(start + 4), word(start + 8), word(start + 12)] as const;
    records.push({ site, invocation, message: logMessage(site, view, start + 16) });
    counts.set(site, (counts.get(site) ?? 0) + count);
  };

  expectSize(sizeFor(1), "this shader's log takes at least");
  if (isBlank(0, bytes.byteLength)) return { table, records, counts, lost: 0, sizeNeeded: sizeFor(1) };
  if (word(0) << 8 !== signature << 8) {
    throw new Error("the buffer is not a log: it is neither all zeros nor starts with a log's signature");
  }
  if (word(0) !== signature) {
    throw new Error(`the buffer is a log of version ${word(0) >>> 24}, and this decoder reads version 1`);
  }
  if (word(4) !== table.id) throw new Error("the buffer is the log of another shader, or of another build of this one");
  const [capacity, requested] = [word(8), word(12)];
  expectSize(sizeFor(capacity), "the shader wrote to one of");
  const used = Math.min(requested, capacity);
  for (let index = 0; index < used; index++) readRecord(sites.length + index, 1);
  if (used === 0 || !isBlank(sizeFor(used), sizeFor(capacity))) {
    throw damaged("its header does not count the records that it holds");
  }
  let total = used;
  for (let index = 0; index < sites.length; index++) {
    const overflows = Number(view.getBigUint64(headerBytes + 8 * index, true));
    if ((overflows === 0) !== isBlank(offsetOf(index), offsetOf(index + 1))) {
      throw damaged("its counts disagree with its records");
    }
    if (overflows) readRecord(index, overflows);
    total += overflows;
  }
  if (total < requested) throw damaged("its counts disagree with its records");
  return { table, records, counts, lost: total - records.length, sizeNeeded: sizeFor(total) };
}

/** Terminals obey control characters, and the other characters that are replaced break or reorder a line. */
function logPrintable(text: string): string {
  return text.replace(/[\p{Cc}\u2028-\u202e\u2066-\u2069]/gu, (character) => {
    if (character === "\t") return "    ";
    return String.fromCharCode(character < " " ? 0x2400 + character.charCodeAt(0) : 0xfffd);
  });
}

function logCounted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

function logRecordText({ site, invocation, message }: LogRecord): string {
  const at = (frame?: LogFrame) =>
    frame?.line ? ` at ${logPrintable(frame.file)}:${frame.line}${frame.column ? `:${frame.column}` : ""}` : "";
  const who =
    site.stage === "fragment"
      ? `pixel (${invocation.slice(0, 2).join(", ")})`
      : `invocation (${invocation.join(", ")})`;
  const lines = message.replace(/\n$/, "").split("\n").map(logPrintable);
  if (site.kind === "print") return `${who} printed${at(site.frames[0])}: ${lines.join("\n")}`;
  const backtrace = site.frames.map(
    (frame, depth) => `${`${depth}`.padStart(4)}: ${logPrintable(frame.function) || "<unknown>"}${at(frame)}`,
  );
  return [
    `${who} ${site.kind === "panic" ? "panicked" : "aborted"}${at(site.frames[0])}:`,
    ...lines,
    ...backtrace,
  ].join("\n");
}

/** One message in a console. The one about lost records has no site. */
interface LogEntry {
  site?: LogSite;
  text: string;
}

function logEntries(log: Log, all = false): LogEntry[] {
  const shown = log.records.filter(({ site }) => all || site.kind === "print");
  const entries: LogEntry[] = shown.map((record) => ({ site: record.site, text: logRecordText(record) }));
  // Of each site that panicked, its lowest invocation, so that the same run always reads the same.
  const compare = ({ invocation: a }: LogRecord, { invocation: b }: LogRecord) =>
    a[2] - b[2] || a[1] - b[1] || a[0] - b[0];
  const lowest = new Map<LogSite, LogRecord>();
  for (const record of all ? [] : log.records) {
    const best = lowest.get(record.site);
    if (record.site.kind !== "print" && (!best || compare(record, best) < 0)) lowest.set(record.site, record);
  }
  for (const record of log.table.sites.flatMap((site) => lowest.get(site) ?? []).sort(compare)) {
    const others = (log.counts.get(record.site) ?? 1) - 1;
    const more = others ? `\n(and ${logCounted(others, "more invocation")} at this place)` : "";
    entries.push({ site: record.site, text: logRecordText(record) + more });
  }
  if (log.lost) {
    const advice = `the log was full, and would need ${log.sizeNeeded} bytes to hold them all`;
    entries.push({ text: `${logCounted(log.lost, "record")} lost: ${advice}` });
  }
  return entries;
}

/** The text that `spirv-weave decode` prints. Empty if nothing was logged. */
export function renderLog(log: Log, { all = false }: LogOptions = {}): string {
  const standsApart = (site?: LogSite) => !site || (!all && site.kind !== "print");
  return logEntries(log, all)
    .map(({ site, text }, index) => `${index && standsApart(site) ? "\n" : ""}${text}\n`)
    .join("");
}

/** A number in a source map's mappings. */
function logVlq(value: number): string {
  const alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  let rest = 2 * Math.abs(value) + (value < 0 ? 1 : 0);
  let text = "";
  for (; rest >= 32; rest = Math.floor(rest / 32)) text += alphabet[32 + (rest % 32)];
  return text + alphabet[rest];
}

type LogCallers = Map<LogFrame, (next: () => void) => void>;
const logCallerCache = new WeakMap<LogTable, LogCallers>();

/**
 * A console links only to the stack of the script that printed. So each frame gets a function that calls the next, in a
 * script whose own source map puts that function at the frame's line. No text of the shader's is part of its code.
 */
function logCallers(table: LogTable, sourceMap: NonNullable<LogOptions["sourceMap"]>): LogCallers {
  const frames = table.sites.flatMap((site) => site.frames).filter(({ line }) => line);
  const sources = [...new Set(frames.map(({ file }) => file))];
  const sourcesContent = sources.map((file) => sourceMap.sourcesContent?.[sourceMap.sources.indexOf(file)] ?? null);
  let previous = [0, 0, 0];
  const lines = frames.map(({ file, line, column }) => {
    const place = [sources.indexOf(file), line - 1, Math.max(column - 1, 0)];
    const steps = place.map((value, index) => value - (previous[index] ?? 0));
    previous = place;
    return [0, ...steps].map(logVlq).join("");
  });
  const json = JSON.stringify({ version: 3, sources, sourcesContent, names: [], mappings: lines.join(";") });
  const ascii = json.replace(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
  // Bundlers rewrite these comments wherever they find them whole.
  const comment = (name: string, url: string) => `\n//# ${name}=${url}`;
  const script =
    `[${"(next) => { next(); },\n".repeat(frames.length)}]` +
    comment("sourceURL", `spirv-weave://log-${table.id}/frames.js`) +
    comment("sourceMappingURL", `data:application/json;base64,${btoa(ascii)}`);
  const callers: LogCallers = new Map();
  try {
    // biome-ignore lint/security/noGlobalEval: only a script can have a source map
    const functions = globalThis.eval(script) as ((next: () => void) => void)[];
    for (const [index, caller] of functions.entries()) {
      const frame = frames[index] as LogFrame;
      callers.set(frame, Object.defineProperty(caller, "name", { value: logPrintable(frame.function) }));
    }
  } catch {
    // The page forbids eval. The entries are printed all the same.
  }
  return callers;
}

/** Writes each panic to the console as an error, and each printed message as a plain entry. */
export function printLog(log: Log, { all, sourceMap }: LogOptions = {}): void {
  for (const { site, text } of logEntries(log, all)) {
    if (sourceMap && !logCallerCache.has(log.table)) logCallerCache.set(log.table, logCallers(log.table, sourceMap));
    const method = !site ? "warn" : site.kind === "print" ? "log" : "error";
    // As the first argument, a text with `%c` in it would be a format. A bound function adds no frame to the stack.
    let print = console[method].bind(console, "%s", text);
    for (const frame of site?.frames ?? []) {
      print = logCallerCache.get(log.table)?.get(frame)?.bind(null, print) ?? print;
    }
    print();
  }
}
