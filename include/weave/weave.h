/* The C interface of spirv-weave, for bindings. It mirrors weave.hpp. Nothing in it exits, aborts, prints or throws.
 *
 *   weave_translator* translator = weave_translator_create();
 *   weave_result* result = weave_run(translator, bytes, size, WEAVE_FORMAT_WGSL, WEAVE_RUN_SOURCE_MAP, NULL, NULL);
 *   if (weave_result_ok(result))
 *     puts(weave_result_part(result, WEAVE_PART_OUTPUT, NULL));
 *   weave_result_destroy(result);
 *   weave_translator_destroy(translator);
 *
 * A function that makes an object returns NULL only if memory runs out. Every function takes a NULL object: a NULL
 * result is a failed and empty one. Several threads may use one object at once through a pointer to const. */
#ifndef WEAVE_WEAVE_H
#define WEAVE_WEAVE_H

#include "weave/export.h"

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct weave_translator weave_translator;
typedef struct weave_result weave_result;

typedef uint32_t weave_format;
enum { WEAVE_FORMAT_SPIRV, WEAVE_FORMAT_ASSEMBLY, WEAVE_FORMAT_WGSL };

/* Bits for `weave_run` and `weave_link`. All but WEAVE_RUN_KEEP_GOING need WEAVE_FORMAT_WGSL. */
typedef uint32_t weave_run_options;
enum {
  WEAVE_RUN_SOURCE_MAP = 1,
  WEAVE_RUN_REFLECTION = 2,
  WEAVE_RUN_HTML = 4,
  /* Lists all that keeps the module from becoming WGSL. */
  WEAVE_RUN_KEEP_GOING = 8,
  WEAVE_RUN_TYPESCRIPT = 16,
  WEAVE_RUN_RUST = 32
};

typedef uint32_t weave_part;
enum {
  /* WGSL, assembly, or SPIR-V words, which are aligned and in the machine's byte order. */
  WEAVE_PART_OUTPUT,
  WEAVE_PART_SOURCE_MAP,
  WEAVE_PART_REFLECTION,
  WEAVE_PART_HTML,
  /* The diagnostics as the command prints them, and as one line of JSON each. */
  WEAVE_PART_MESSAGES,
  WEAVE_PART_MESSAGES_JSON,
  /* The text of --print-all and --time-report. */
  WEAVE_PART_TRACE,
  WEAVE_PART_TYPESCRIPT,
  WEAVE_PART_RUST
};

/* Every print and one panic for each place; every record; or a line of JSON for each. */
typedef uint32_t weave_log_style;
enum { WEAVE_LOG_SUMMARY, WEAVE_LOG_ALL, WEAVE_LOG_JSON };

/* One of the modules that are linked. The name is for messages and for telling entry points apart, and may be NULL. */
typedef struct weave_input {
  const void* bytes;
  size_t size;
  const char* name;
} weave_input;

/* Such as "0.1.0". */
WEAVE_API const char* weave_version(void);

WEAVE_API weave_translator* weave_translator_create(void);
WEAVE_API void weave_translator_destroy(weave_translator* translator);

/* Adds flags as the command takes them. If the result is not ok, it says which is wrong, and none was added. */
WEAVE_API weave_result* weave_register_flags(weave_translator* translator, const char* const* flags, size_t count);

/* `input` is `size` bytes of a binary in either byte order, or of assembly. The names are for messages and the source
 * map, and may be NULL. */
WEAVE_API weave_result* weave_run(const weave_translator* translator, const void* input, size_t size,
                                  weave_format format, weave_run_options options, const char* input_name,
                                  const char* output_name);

/* Makes one WGSL file of `count` modules, with one plan for their bindings. */
WEAVE_API weave_result* weave_link(const weave_translator* translator, const weave_input* inputs, size_t count,
                                   weave_run_options options, const char* output_name);

/* Messages that say where a position in the WGSL comes from. Both start at 1, and column 0 means the whole line. */
WEAVE_API weave_result* weave_explain(const weave_translator* translator, const char* source_map,
                                      size_t source_map_size, uint32_t line, uint32_t column);
/* The messages of naga, wgpu, Tint or a browser in `log`, at their places in the source. */
WEAVE_API weave_result* weave_explain_log(const weave_translator* translator, const char* source_map,
                                          size_t source_map_size, const char* log, size_t log_size);

/* What a shader wrote to `buffer` under --log, as text in WEAVE_PART_OUTPUT. It is empty if nothing was logged. */
WEAVE_API weave_result* weave_decode_log(const char* reflection, size_t reflection_size, const void* buffer,
                                         size_t buffer_size, weave_log_style style);

WEAVE_API int weave_result_ok(const weave_result* result);
/* Never NULL, and valid until the result is destroyed. Text is UTF-8 and ends in a zero byte that `size` leaves out.
 * `size` may be NULL. A part that was not made is empty. */
WEAVE_API const char* weave_result_part(const weave_result* result, weave_part part, size_t* size);
WEAVE_API void weave_result_destroy(weave_result* result);

#ifdef __cplusplus
}
#endif

#endif
