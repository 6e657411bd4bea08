// Messages, with the keys of `rustc --error-format=json` that apply.

export interface Span {
  file_name: string;
  line_start: number;
  line_end: number;
  column_start: number;
  column_end: number;
  is_primary: boolean;
  /** The first line, if it is known. */
  text: { text: string }[];
  function?: string;
}

export interface Remark {
  level: "error" | "warning" | "note" | "help";
  message: string;
  spans: Span[];
}

export interface Diagnostic extends Remark {
  children: Remark[];
  /** The module that it is about. */
  input?: string;
  /** As the command prints it. It holds source text, so show it as text and never as HTML. */
  rendered: string;
}

export function plainError(message: string): Diagnostic {
  return { level: "error", message, spans: [], children: [], rendered: `error: ${message}\n` };
}

/** Reads the output of `--message-format=json`. What `--print-all` and `--time-report` print between is left out. */
export function parseDiagnostics(text: string): Diagnostic[] {
  return text
    .split("\n")
    .filter((line) => line.startsWith("{"))
    .map((line) => JSON.parse(line));
}
