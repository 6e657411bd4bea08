// Takes WebGPU's compilation messages back to the source. The map is a standard one, so any reader of source maps would do.

const BASE64 = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

/** The numbers of one segment. Each has five bits a digit, lowest first; a sixth says that more follow. */
function decodeVlq(text: string): number[] {
  const numbers: number[] = [];
  let [value, shift] = [0, 0];
  for (const character of text) {
    const digit = BASE64.indexOf(character);
    value |= (digit & 31) << shift;
    shift += 5;
    if (digit & 32) continue;
    numbers.push(value & 1 ? -(value >>> 1) : value >>> 1);
    [value, shift] = [0, 0];
  }
  return numbers;
}

/** What is used of a source map, as `JSON.parse` gives it. */
export interface SourceMapJson {
  mappings: string;
  sources: readonly string[];
  sourcesContent?: readonly (string | null)[];
}

/** Lines and columns start at 1. */
export interface SourcePlace {
  file: string;
  line: number;
  column: number;
  /** The line, if the map has it. */
  text: string | undefined;
}

/** What is used of a GPUCompilationMessage. */
export interface CompilationMessage {
  type: string;
  message: string;
  lineNum: number;
  linePos: number;
}

interface Segment {
  start: number;
  origin?: { source: number; line: number; column: number };
}

export class SourceMap {
  readonly #json: SourceMapJson;
  readonly #lines: Segment[][];

  constructor(json: SourceMapJson) {
    this.#json = json;
    const origin = { source: 0, line: 0, column: 0 };
    this.#lines = json.mappings.split(";").map((segments) => {
      let start = 0;
      return segments
        .split(",")
        .filter(Boolean)
        .map(decodeVlq)
        .map(([advance, source, line, column]) => {
          start += advance;
          if (source === undefined) return { start };
          origin.source += source;
          origin.line += line;
          origin.column += column;
          return { start, origin: { ...origin } };
        });
    });
  }

  /** Where a place in the WGSL comes from, if anywhere. */
  lookUp(line: number, column: number): SourcePlace | undefined {
    const segments = this.#lines[line - 1] ?? [];
    const origin = (segments.findLast(({ start }) => start < column) ?? segments[0])?.origin;
    if (!origin) return undefined;
    return {
      file: this.#json.sources[origin.source],
      line: origin.line + 1,
      column: origin.column + 1,
      text: this.#json.sourcesContent?.[origin.source]?.split(/\r?\n/)[origin.line],
    };
  }
}

/** A GPUCompilationMessage in the style of rustc. It holds source text, so show it as text and never as HTML. */
export function describe({ type, message, lineNum, linePos }: CompilationMessage, map: SourceMap): string {
  const [summary, ...details] = message.trim().split("\n");
  const lines = [`${type}: ${summary}`];
  const inWgsl = `line ${lineNum}, column ${linePos} of the WGSL`;
  const place = map.lookUp(lineNum, linePos);
  if (place) {
    const margin = " ".repeat(String(place.line).length);
    lines.push(`${margin}--> ${place.file}:${place.line}:${place.column}`);
    if (place.text !== undefined) {
      const indent = place.text.slice(0, place.column - 1).replace(/[^\t]/g, " ");
      lines.push(`${margin} |`, `${place.line} | ${place.text}`, `${margin} | ${indent}^`);
    }
    lines.push(`${margin} = note: at ${inWgsl}`);
  } else if (lineNum > 0) {
    lines.push(` --> ${inWgsl}`);
  }
  return [...lines, ...details].join("\n");
}
