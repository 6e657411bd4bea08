#include "weave/log.hpp"
#include "weave/weave.h"
#include "weave/weave.hpp"

#include <new>

struct weave_translator {
  weave::Translator translator;
};

struct weave_result {
  weave::Result result;
  std::string messages, messagesJson, trace;
};

namespace {

static_assert(WEAVE_FORMAT_SPIRV == static_cast<int>(weave::Format::Spirv) &&
              WEAVE_FORMAT_ASSEMBLY == static_cast<int>(weave::Format::Assembly) &&
              WEAVE_FORMAT_WGSL == static_cast<int>(weave::Format::Wgsl));

static_assert(WEAVE_LOG_SUMMARY == static_cast<int>(weave::LogStyle::Summary) &&
              WEAVE_LOG_ALL == static_cast<int>(weave::LogStyle::All) &&
              WEAVE_LOG_JSON == static_cast<int>(weave::LogStyle::Json));

constexpr weave_run_options kKnownOptions = WEAVE_RUN_SOURCE_MAP | WEAVE_RUN_REFLECTION | WEAVE_RUN_HTML |
                                            WEAVE_RUN_KEEP_GOING | WEAVE_RUN_TYPESCRIPT | WEAVE_RUN_RUST;

weave::Result refusal(const char* message) { return {.diagnostics = {{.message = message}}}; }

std::string_view viewOf(const void* bytes, size_t size) { return {static_cast<const char*>(bytes), bytes ? size : 0}; }

/// Calls `work` with the result that it is to fill, and lets no exception reach C.
template <class Work>
weave_result* makeResult(const Work& work) noexcept {
  try {
    auto made = std::make_unique<weave_result>();
    made->result = work(*made);
    for (const weave::Diagnostic& diagnostic : made->result.diagnostics) {
      made->messages += (made->messages.empty() ? "" : "\n") + weave::render(diagnostic);
      made->messagesJson += weave::render(diagnostic, weave::MessageStyle::Json);
    }
    return made.release();
  } catch (const std::exception&) {
    return nullptr;
  }
}

template <class Work>
weave_result* makeResult(const weave_translator* translator, const Work& work) noexcept {
  return makeResult([&](weave_result& made) { return translator ? work(made) : refusal("the translator is NULL"); });
}

weave::Request requestFor(weave_run_options options, const char* outputName, weave_result& made) {
  return {.sourceMap = (options & WEAVE_RUN_SOURCE_MAP) != 0,
          .reflection = (options & WEAVE_RUN_REFLECTION) != 0,
          .html = (options & WEAVE_RUN_HTML) != 0,
          .keepGoing = (options & WEAVE_RUN_KEEP_GOING) != 0,
          .outputName = outputName ? outputName : "",
          .trace = [&made](std::string_view text) { made.trace += text; },
          .typescript = (options & WEAVE_RUN_TYPESCRIPT) != 0,
          .rust = (options & WEAVE_RUN_RUST) != 0};
}

std::string_view partOf(const weave_result& made, weave_part part) {
  const weave::Result& result = made.result;
  switch (part) {
  case WEAVE_PART_OUTPUT:
    return result.words.empty() ? result.text : viewOf(result.words.data(), result.words.size() * sizeof(uint32_t));
  case WEAVE_PART_SOURCE_MAP: return result.sourceMap;
  case WEAVE_PART_REFLECTION: return result.reflection;
  case WEAVE_PART_HTML: return result.html;
  case WEAVE_PART_MESSAGES: return made.messages;
  case WEAVE_PART_MESSAGES_JSON: return made.messagesJson;
  case WEAVE_PART_TRACE: return made.trace;
  case WEAVE_PART_TYPESCRIPT: return result.typescript;
  case WEAVE_PART_RUST: return result.rust;
  default: return "";
  }
}

} // namespace

const char* weave_version() { return weave::version(); }

weave_translator* weave_translator_create() {
  try {
    return new weave_translator;
  } catch (const std::bad_alloc&) {
    return nullptr;
  }
}

void weave_translator_destroy(weave_translator* translator) { delete translator; }

weave_result* weave_register_flags(weave_translator* translator, const char* const* flags, size_t count) {
  return makeResult(translator, [&](weave_result&) -> weave::Result {
    std::vector<std::string> words;
    for (size_t i = 0; i < count; ++i) {
      if (!flags || !flags[i])
        return refusal("a flag is NULL");
      words.emplace_back(flags[i]);
    }
    if (std::optional<weave::Diagnostic> problem = translator->translator.registerFlags(words))
      return {.diagnostics = {std::move(*problem)}};
    return {.ok = true};
  });
}

weave_result* weave_run(const weave_translator* translator, const void* input, size_t size, weave_format format,
                        weave_run_options options, const char* input_name, const char* output_name) {
  return makeResult(translator, [&](weave_result& made) {
    if (format > WEAVE_FORMAT_WGSL || (options & ~kKnownOptions) != 0)
      return refusal("this version of the library does not know the format or an option");
    weave::Request request = requestFor(options, output_name, made);
    request.format = static_cast<weave::Format>(format);
    request.inputName = input_name ? input_name : "";
    return translator->translator.run(viewOf(input, size), request);
  });
}

weave_result* weave_link(const weave_translator* translator, const weave_input* inputs, size_t count,
                         weave_run_options options, const char* output_name) {
  return makeResult(translator, [&](weave_result& made) {
    if ((options & ~kKnownOptions) != 0)
      return refusal("this version of the library does not know an option");
    std::vector<weave::Input> modules;
    for (const weave_input& input : std::span(inputs, inputs ? count : 0))
      modules.push_back({viewOf(input.bytes, input.size), input.name ? input.name : ""});
    return translator->translator.link(modules, requestFor(options, output_name, made));
  });
}

weave_result* weave_explain(const weave_translator* translator, const char* source_map, size_t source_map_size,
                            uint32_t line, uint32_t column) {
  return makeResult(translator, [&](weave_result&) {
    return translator->translator.explain(viewOf(source_map, source_map_size), line, column);
  });
}

weave_result* weave_explain_log(const weave_translator* translator, const char* source_map, size_t source_map_size,
                                const char* log, size_t log_size) {
  return makeResult(translator, [&](weave_result&) {
    return translator->translator.explain(viewOf(source_map, source_map_size), viewOf(log, log_size));
  });
}

weave_result* weave_decode_log(const char* reflection, size_t reflection_size, const void* buffer, size_t buffer_size,
                               weave_log_style style) {
  return makeResult([&](weave_result&) -> weave::Result {
    if (style > WEAVE_LOG_JSON)
      return refusal("this version of the library does not know the style");
    const weave::Log log = weave::decodeLog(viewOf(reflection, reflection_size), viewOf(buffer, buffer_size));
    if (log.error)
      return {.diagnostics = {*log.error}};
    return {.ok = true, .text = weave::render(log, static_cast<weave::LogStyle>(style))};
  });
}

int weave_result_ok(const weave_result* result) { return result && result->result.ok ? 1 : 0; }

const char* weave_result_part(const weave_result* result, weave_part part, size_t* size) {
  const std::string_view bytes = result ? partOf(*result, part) : "";
  if (size)
    *size = bytes.size();
  return bytes.data();
}

void weave_result_destroy(weave_result* result) { delete result; }
