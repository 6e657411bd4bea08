// What the entry points for Node and for browsers share.
export type { Diagnostic, Remark, Span } from "./diagnostic.js";
export type {
  Binary,
  CompilationInfo,
  DecodedLog,
  Failure,
  Module,
  Options,
  Success,
  TranslateOptions,
  Translation,
} from "./weave.js";
export { Weave } from "./weave.js";
