#include "report/reporter.h"

#include "ir/debug/frames.h"
#include "ir/operands.h"
#include "report/own_code.h"
#include "report/place_limits.h"

#include <llvm/ADT/STLExtras.h>

#include <utility>

namespace weave::report {

using ir::Id;
using ir::Loc;

namespace {

constexpr std::string_view kHowToGetFrames =
    "this is library code, and the module does not say which line of yours it was inlined into\n"
    "rust-gpu's post-inline dump does: build with RUSTGPU_CODEGEN_ARGS=--dump-post-inline=DIR, and translate that";

std::string describeLibraryPlace(const Place& place) {
  return "it comes from " + (place.function.empty() ? "a library" : "`" + place.function + "`") + ", at " + place.file +
         ":" + std::to_string(place.line) + (place.column ? ":" + std::to_string(place.column) : "");
}

} // namespace

Diagnostic withoutPlace(ir::Diagnostic diagnostic) {
  return {.severity = static_cast<Severity>(diagnostic.severity),
          .message = std::move(diagnostic.message),
          .notes = std::move(diagnostic.notes),
          .help = std::move(diagnostic.advice)};
}

/// Finds the places of diagnostics in the module as it is now.
class Reporter::Locator {
public:
  explicit Locator(const Reporter& reporter)
      : reporter_(reporter), module_(reporter.module_), frames_(module_), own_(module_, reporter.sources_) {}

  struct Located {
    Diagnostic diagnostic;
    /// It is in a library, and the module does not say which line of the user's leads there.
    bool isStray = false;
  };

  /// A place in a library gives way to the user's own line that leads there, since that is what they can change.
  Located locate(const ir::Diagnostic& about) {
    Diagnostic diagnostic = withoutPlace(about);
    if (const auto* input = inputOf(about.function ? about.function : about.subject))
      diagnostic.input = input->second;
    Loc loc = about.loc;
    Id function = about.function;
    if (!counts(loc) && about.subject && !function) {
      if (const ir::Inst* user = firstUser(about.subject)) {
        loc = user->loc;
        function = user->function()->id();
      }
    }
    if (!counts(loc))
      return {std::move(diagnostic)};

    bool isStray = false;
    if (reporter_.sources_.isLibrary(module_.locations[loc].span.file)) {
      const Place inner = place(loc, function);
      Loc own = own_.frame(loc);
      if (own == Loc::None && (own = own_.call(function)) != Loc::None)
        function = 0;
      isStray = own == Loc::None;
      if (!isStray) {
        diagnostic.notes.insert(diagnostic.notes.begin(), describeLibraryPlace(inner));
        loc = own;
      } else if (module_.locations.scopeCount() == 1) {
        diagnostic.notes.emplace_back(kHowToGetFrames);
      }
    }
    for (Loc at = loc; at != Loc::None; at = module_.locations[at].inlinedAt) {
      if (diagnostic.frames.size() == kMaxFrames) {
        diagnostic.notes.insert(diagnostic.notes.begin(), "more inlined calls are not shown");
        break;
      }
      diagnostic.frames.push_back(place(at, function));
    }
    return {std::move(diagnostic), isStray};
  }

  /// Where it is in the SPIR-V, for want of a source location. Empty if that is not known either.
  std::string describe(const ir::Diagnostic& about) {
    if (!about.function)
      return {};
    const auto inputId = [&](Id id) {
      const auto* input = inputOf(id);
      const bool isKnown = id && id < reporter_.inputBound_ && reporter_.keepsIds_;
      return isKnown ? "%" + std::to_string(id - (input ? input->first : 0)) : "";
    };
    const std::string_view name = frames_.functionName(about.function);
    const std::string function = name.empty() ? inputId(about.function) : "`" + std::string(name) + "`";
    const std::string subject = about.subject == about.function ? "" : inputId(about.subject);
    return function.empty() ? "" : (subject.empty() ? "in function " : "at " + subject + " in function ") + function;
  }

private:
  /// The linked input that `id` is from, or null.
  const std::pair<const Id, std::string>* inputOf(Id id) const {
    const auto after = reporter_.inputs_.lower_bound(id);
    return after == reporter_.inputs_.begin() || id >= reporter_.inputBound_ ? nullptr : &*std::prev(after);
  }

  bool counts(Loc loc) const {
    const ir::Span& span = module_.locations[loc].span;
    return span.line && !llvm::is_contained(reporter_.ignored_, span.file);
  }

  Place place(Loc loc, Id function) {
    const ir::Frame frame = frames_.innermost(loc, function);
    const ir::Span& span = frame.span;
    const std::string_view text = frames_.lineText(span.file, span.line).value_or("");
    return {std::string(reporter_.sources_.path(span.file)),
            span.line,
            span.column,
            span.endLine,
            span.endColumn,
            std::string(frame.function),
            std::string(text.substr(0, kMaxLineBytes))};
  }

  /// A declaration takes the place of its first use, or of the first use of another declaration that needs it.
  const ir::Inst* firstUser(Id global) {
    if (users_.empty()) {
      users_.resize(module_.bound());
      const auto markOperands = [&](const ir::Inst& inst, const ir::Inst* user) {
        const auto mark = [&](Id id) {
          if (id < users_.size() && !users_[id])
            users_[id] = user;
        };
        mark(inst.type);
        ir::forEachId(module_, inst, mark);
      };
      module_.forEachBodyInst([&](const ir::Inst& inst) {
        if (counts(inst.loc) && !module_.isDebugRecord(inst))
          markOperands(inst, &inst);
      });
      for (const ir::Inst* inst = module_.globals.last(); inst; inst = inst->previous())
        if (inst->id && inst->id < users_.size() && users_[inst->id])
          markOperands(*inst, users_[inst->id]);
    }
    return global < users_.size() ? users_[global] : nullptr;
  }

  const Reporter& reporter_;
  const ir::Module& module_;
  ir::Frames frames_;
  OwnCode own_;
  std::vector<const ir::Inst*> users_;
};

bool Reporter::add(llvm::Error outcome) {
  const bool succeeded = !outcome;
  if (succeeded && module_.warnings.empty())
    return true;
  const bool failedBefore = std::exchange(failed_, failed_ || !succeeded);
  std::vector<ir::Diagnostic> news = std::exchange(module_.warnings, {});
  llvm::append_range(news, ir::takeDiagnostics(std::move(outcome)));

  Locator locator(*this);
  std::vector<std::pair<Id, uint32_t>> refused;
  std::vector<Diagnostic> strays;
  for (const ir::Diagnostic& about : news) {
    const bool isError = about.severity == ir::Severity::Error;
    if (isError && failedBefore && about.advice.empty())
      continue;
    if (isError && (about.subject || about.loc != Loc::None)) {
      refused.emplace_back(about.subject, about.subject ? 0 : ir::word(about.loc));
      if (refused_.contains(refused.back()))
        continue;
    }
    Locator::Located located = locator.locate(about);
    Diagnostic& diagnostic = located.diagnostic;
    std::string key = diagnostic.message + '\0' + diagnostic.input + '\0';
    if (diagnostic.frames.empty()) {
      key += std::to_string(about.function);
      if (std::string where = locator.describe(about); !where.empty())
        diagnostic.notes.insert(diagnostic.notes.begin(), std::move(where));
    } else {
      key += diagnostic.frames.front().file + ":" + std::to_string(diagnostic.frames.front().line);
    }
    if (located.isStray) {
      strays.push_back(std::move(diagnostic));
    } else if (seen_.insert(key).second) {
      seen_.insert(diagnostic.message);
      diagnostics_.push_back(std::move(diagnostic));
    }
  }
  // One line of Rust spreads over many in libraries, so these count only for a message that nothing else has.
  for (Diagnostic& stray : strays)
    if (seen_.insert(stray.message).second)
      diagnostics_.push_back(std::move(stray));
  refused_.insert(refused.begin(), refused.end());
  return succeeded;
}

std::vector<Diagnostic> Reporter::take(size_t most) {
  if (diagnostics_.size() <= most)
    return std::exchange(diagnostics_, {});
  size_t errors = 0;
  size_t others = 0;
  std::vector<Diagnostic> kept;
  for (Diagnostic& diagnostic : diagnostics_)
    if (++(diagnostic.severity == Severity::Error ? errors : others) <= most)
      kept.push_back(std::move(diagnostic));
  if (const size_t hidden = diagnostics_.size() - kept.size())
    kept.push_back({.severity = Severity::Note,
                    .message = std::to_string(hidden) + (hidden == 1 ? " more is" : " more are") + " not shown",
                    .help = "`spirv-weave check` lists all that concerns WGSL"});
  diagnostics_.clear();
  return kept;
}

} // namespace weave::report
