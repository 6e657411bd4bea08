#include "host/stage_plan.h"

#include "ir/types.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>
#include <set>

namespace weave::host {
namespace {

/// With more pairs of different interfaces than this, guessing which belong together is neither cheap nor of use.
constexpr size_t kMaxPairs = 65'536;

template <class List>
auto* findAt(List& varyings, uint32_t location) {
  const auto found = std::ranges::lower_bound(varyings, location, {}, &Varying::location);
  return found != varyings.end() && found->location == location ? &*found : nullptr;
}

/// The output that can feed `input`, or null.
template <class List>
auto* findFeeder(List& outputs, const Varying& input) {
  auto* output = findAt(outputs, input.location);
  return output && output->isFloat == input.isFloat && output->bits == input.bits ? output : nullptr;
}

/// `output` with all that Vulkan takes from the fragment shader alone.
Varying adapted(const Varying& output, Varying input) {
  input.width = output.width;
  return input;
}

/// Whether `outputs` can be adapted to `inputs` and stay as they are at the locations that are already `read`.
bool canAlsoFeed(const Varyings& outputs, const std::set<uint32_t>& read, const Varyings& inputs) {
  return llvm::all_of(inputs, [&](const Varying& input) {
    const Varying* output = findFeeder(outputs, input);
    return !output || !read.contains(input.location) || *output == adapted(*output, input);
  });
}

/// Gives both sides of each location the larger width. True if that changed one.
bool widen(Varyings& outputs, Varyings& inputs) {
  bool changed = false;
  for (Varying& input : inputs) {
    if (Varying* output = findFeeder(outputs, input); output && output->width != input.width) {
      output->width = input.width = std::max(output->width, input.width);
      changed = true;
    }
  }
  return changed;
}

/// Entry points with one interface, which all get the same fit.
struct Lookalikes {
  Varyings varyings;
  std::vector<EntryKey> entries;
  /// It is in a pipeline, which has settled its interface.
  bool isSettled = false;
};

std::vector<Lookalikes> groupByInterface(const StagePlan& plan, target::StageBit stage) {
  std::set<EntryKey> settled;
  for (const RenderPipeline& pipeline : plan.pipelines)
    settled.insert({pipeline.vertex, pipeline.fragment.value_or(pipeline.vertex)});
  std::map<std::pair<Varyings, bool>, std::vector<EntryKey>> groups;
  for (const auto& [entry, varyings] : plan.varyings)
    if (entry.stage == stage && !varyings.empty())
      groups[{varyings, settled.contains(entry)}].push_back(entry);
  std::vector<Lookalikes> list;
  list.reserve(groups.size());
  for (auto& [key, entries] : groups)
    list.push_back({key.first, std::move(entries), key.second});
  return list;
}

/// The vertex shaders with outputs of exactly the types of `inputs`, or failing that, of the same scalars.
std::vector<Lookalikes*> likelyFeeders(std::vector<Lookalikes>& vertices, const Varyings& inputs) {
  std::vector<Lookalikes*> feeders;
  for (const bool exactly : {true, false}) {
    for (Lookalikes& vertex : vertices)
      if (llvm::all_of(inputs, [&](const Varying& input) {
            const Varying* output = findFeeder(vertex.varyings, input);
            return output && (!exactly || (output->width == input.width && output->isSigned == input.isSigned));
          }))
        feeders.push_back(&vertex);
    if (!feeders.empty())
      break;
  }
  return feeders;
}

bool fits(const Varyings& outputs, const Varyings& inputs) {
  return llvm::all_of(inputs, [&](const Varying& input) { return *findAt(outputs, input.location) == input; });
}

} // namespace

const std::string& StagePlan::originalName(const EntryKey& entry) const {
  const auto found = sources.find(entry);
  return found == sources.end() ? entry.name : found->second.originalName;
}

void StagePlan::apply(ir::EntryPoint entry, target::StageInterface& interface) const {
  const auto found = varyings.empty() ? varyings.end() : varyings.find(EntryKey::of(entry));
  if (found == varyings.end())
    return;
  for (target::StageSlot& slot : interface.stage == target::kVertexStage ? interface.outputs : interface.inputs) {
    if (const Varying* varying = slot.builtIn ? nullptr : findAt(found->second, slot.location)) {
      slot.width = std::max(slot.width, varying->width);
      slot.isSigned = varying->isSigned;
      slot.interpolation = varying->interpolation;
      slot.sampling = varying->sampling;
    }
  }
}

Varyings declaredVaryings(const ir::Module& module, const target::StageInterface& interface) {
  Varyings varyings;
  for (const target::StageSlot& slot : interface.stage == target::kVertexStage ? interface.outputs : interface.inputs) {
    if (slot.builtIn)
      continue;
    const ir::Id type = slot.values.front().type;
    varyings.push_back({slot.location, slot.width, ir::isFloat(module, type), ir::bitWidth(module, type), slot.isSigned,
                        slot.interpolation, slot.sampling});
  }
  return varyings;
}

std::vector<EntryCopy> fitPipelines(StagePlan& plan) {
  std::vector<EntryCopy> copies;
  // For each vertex shader, the locations that its pipelines so far read.
  std::map<EntryKey, std::set<uint32_t>> read;
  for (RenderPipeline& pipeline : plan.pipelines) {
    if (!pipeline.fragment)
      continue;
    const Varyings& inputs = plan.varyings[*pipeline.fragment];
    if (const EntryKey original = pipeline.vertex; !canAlsoFeed(plan.varyings[original], read[original], inputs)) {
      pipeline.vertex.name += "_" + pipeline.name;
      while (!plan.varyings.try_emplace(pipeline.vertex, plan.varyings[original]).second)
        pipeline.vertex.name += '_';
      const auto source = plan.sources.find(original);
      plan.sources[pipeline.vertex] = source == plan.sources.end() ? EntrySource{original.name} : source->second;
      copies.push_back({original, pipeline.vertex});
    }
    for (const Varying& input : inputs) {
      if (Varying* output = findFeeder(plan.varyings[pipeline.vertex], input)) {
        *output = adapted(*output, input);
        read[pipeline.vertex].insert(input.location);
      }
    }
  }
  // A shader that is in several pipelines hands a width on from one to the next.
  for (bool changed = true; std::exchange(changed, false);)
    for (const RenderPipeline& pipeline : plan.pipelines)
      if (pipeline.fragment)
        changed |= widen(plan.varyings[pipeline.vertex], plan.varyings[*pipeline.fragment]);
  return copies;
}

std::optional<ir::Diagnostic> fitLikelyPairs(StagePlan& plan) {
  constexpr const char* kAdvice = "name each pair with --pipeline=NAME:VERTEX,FRAGMENT";
  std::vector<Lookalikes> vertices = groupByInterface(plan, target::kVertexStage);
  std::vector<Lookalikes> fragments = groupByInterface(plan, target::kFragmentStage);
  if (vertices.size() * fragments.size() > kMaxPairs)
    return ir::warning("there are more than " + llvm::Twine(kMaxPairs) +
                       " ways to pair the vertex and fragment shaders, so they were not made to fit each other")
        .help(kAdvice);

  std::vector<std::vector<Lookalikes*>> feeders;
  feeders.reserve(fragments.size());
  // What each output is to become. None where the fragment shaders disagree.
  std::map<Varying*, std::optional<Varying>> wanted;
  for (const Lookalikes& fragment : fragments) {
    for (Lookalikes* vertex : feeders.emplace_back(likelyFeeders(vertices, fragment.varyings))) {
      for (const Varying& input : fragment.varyings) {
        Varying* output = findAt(vertex->varyings, input.location);
        const Varying wish = vertex->isSettled ? *output : adapted(*output, input);
        if (std::optional<Varying>& agreed = wanted.try_emplace(output, wish).first->second; agreed != wish)
          agreed.reset();
      }
    }
  }
  for (const auto& [output, wish] : wanted)
    *output = wish.value_or(*output);

  std::optional<ir::Diagnostic> warning;
  for (const auto& [fragment, candidates] : llvm::zip(fragments, feeders)) {
    if (fragment.isSettled || candidates.empty())
      continue;
    for (Varying& input : fragment.varyings)
      input.width = std::max(input.width, findAt(candidates.front()->varyings, input.location)->width);
    const Varyings& inputs = fragment.varyings;
    if (!warning && llvm::none_of(candidates, [&](const Lookalikes* vertex) { return fits(vertex->varyings, inputs); }))
      warning = ir::warning("no vertex shader was made to fit the fragment shader `" +
                            plan.originalName(fragment.entries.front()) + "`")
                    .note("WebGPU wants both stages to declare one type and one interpolation at each location")
                    .help(kAdvice);
  }
  for (const Lookalikes& group : llvm::concat<const Lookalikes>(vertices, fragments))
    for (const EntryKey& entry : group.entries)
      plan.varyings[entry] = group.varyings;
  return warning;
}

} // namespace weave::host
