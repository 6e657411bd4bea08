#include "passes/control/trips/trip_counts.h"

#include "ir/decorations.h"
#include "passes/control/trips/conditions.h"

#include <llvm/ADT/STLExtras.h>

namespace weave::passes::control {

using namespace ir;
using Kind = Formulas::Kind;

namespace {

/// An innermost loop with a constant count up to this may run to its end with no invocation in it.
constexpr uint32_t kShortLoop = 256;

/// What is known of one loop.
struct Bounds {
  /// That an invocation comes to the loop, and that it goes round once more.
  Possibility enters;
  Possibility repeats;
  bool isInnermost = true;
};

uint32_t loopAround(const Constructs& constructs, const Block& block) {
  const BlockRole& role = constructs.role(block);
  return role.region == BlockRole::kNowhere ? 0 : constructs.regions()[role.heads ? role.heads : role.region].loop;
}

} // namespace

void TripCounts::analyze(const Function& function, const Constructs& constructs, const Divergence& divergence,
                         Uniformity& uniformity, llvm::ArrayRef<const Block*> blocks) {
  const llvm::ArrayRef<Region> regions = constructs.regions();
  // By region, so that outer loops come first.
  std::map<uint32_t, Bounds> bounds;
  for (const Block* block : blocks) {
    bool isInnermost = true;
    for (uint32_t loop = loopAround(constructs, *block); loop && divergence.blocks[regions[loop].head->index];
         loop = regions[regions[loop].parent].loop) {
      const auto [entry, isNew] = bounds.try_emplace(loop);
      entry->second.isInnermost &= std::exchange(isInnermost, false);
      if (!isNew)
        break;
    }
  }
  if (bounds.empty())
    return;
  for (const auto& [loop, found] : bounds)
    headers_.push_back(regions[loop].head);

  Origins origins(module_, function, uniformity);
  AgreedValues values(module_, function, constructs, divergence, uniformity, origins, formulas_);
  const auto findBounds = [&] {
    Conditions conditions(module_, origins, formulas_, values);
    for (auto& [loop, found] : bounds) {
      const Block& header = *regions[loop].head;
      const uint32_t outer = values.outside(loop);
      const Block* start = origins.dominator(header);
      for (; start && start != regions[outer].head && divergence.blocks[start->index]; origins.spend(1))
        start = origins.dominator(*start);
      if (!start || origins.isExhausted())
        return false;
      found.enters = conditions.reaches(*start, header, outer);
      found.repeats = conditions.reaches(header, header, loop);
      if (const auto around = bounds.find(outer); around != bounds.end()) {
        found.enters = conditions.both(around->second.enters, found.enters);
        found.enters.isCertain &= around->second.repeats.isCertain;
      }
    }
    return true;
  };
  do
    if (!findBounds())
      return;
  while (!values.confirmCounters());

  for (const auto& [index, found] : bounds) {
    const std::vector<Formula> parts = formulas_.closure(found.repeats.formula);
    const bool counts = llvm::any_of(parts, [&, loop = index](Formula part) {
      return formulas_[part].kind == Kind::Counter && values.counters()[formulas_[part].bits].loop == loop;
    });
    Loop& loop = loops_[regions[index].head->id];
    loop.mayOverrun =
        found.repeats.formula != formulas_.boolean(false) && !(found.enters.isCertain && found.repeats.isCertain);
    if (counts || !loop.mayOverrun)
      loop.again = formulas_.both(found.enters.formula, found.repeats.formula);
  }
  keepCounters(constructs, values.counters());
  for (const auto& [index, found] : bounds)
    if (Loop& loop = loops_[regions[index].head->id]; found.isInnermost && loop.mayOverrun)
      loop.mayOverrun = !isShort(loop, origins);
}

void TripCounts::keepCounters(const Constructs& constructs, llvm::ArrayRef<Counter> counters) {
  std::vector<Formula> roots;
  roots.reserve(loops_.size());
  for (const auto& [header, loop] : loops_)
    roots.push_back(loop.again);
  while (!roots.empty())
    for (const Formula formula : formulas_.closure(std::exchange(roots, {}))) {
      if (formulas_[formula].kind != Kind::Counter || !variables_.try_emplace(formula).second)
        continue;
      const Counter& counter = counters[formulas_[formula].bits];
      loops_[constructs.regions()[counter.loop].head->id].counters.push_back(counter);
      roots.insert(roots.end(), {counter.first, counter.next});
    }
}

std::vector<Formula> TripCounts::Loop::stepFormulas() const {
  std::vector<Formula> roots{again};
  for (const Counter& counter : counters)
    roots.push_back(counter.next);
  return roots;
}

/// Runs the count as far as constants allow.
bool TripCounts::isShort(const Loop& loop, Origins& origins) const {
  const std::vector<Formula> step = formulas_.closure(loop.stepFormulas());
  llvm::DenseMap<Formula, uint64_t> values;
  for (const Counter& counter : loop.counters)
    if (const std::optional<uint64_t> first = formulas_.constantOf(counter.first))
      values[counter.self] = *first;
  for (uint32_t trip = 0; trip <= kShortLoop && !values.empty() && !origins.isExhausted(); ++trip) {
    origins.spend(step.size());
    formulas_.evaluate(step, values);
    if (const auto again = values.find(loop.again); again != values.end() && again->second == 0)
      return true;
    llvm::DenseMap<Formula, uint64_t> following;
    for (const Counter& counter : loop.counters)
      if (const auto next = values.find(counter.next); next != values.end())
        following[counter.self] = next->second;
    values = std::move(following);
  }
  return false;
}

bool TripCounts::isCounted(const Block& header) const {
  const auto found = loops_.find(header.id);
  return found != loops_.end() && found->second.again != Formula::Varying;
}

bool TripCounts::mayOverrun(const Block& header) const { return loops_.at(header.id).mayOverrun; }

void TripCounts::emit(Builder& b, llvm::ArrayRef<Formula> formulas, llvm::DenseMap<Formula, Id>& ids) {
  for (const Formula formula : formulas) {
    if (ids.count(formula))
      continue;
    const Id id = formulas_[formula].kind == Kind::Counter
                      ? b.load(variables_[formula])
                      : formulas_.emit(b, formula, [&](Formula operand) { return ids.lookup(operand); });
    ids[formula] = id;
  }
}

void TripCounts::emitStart(const Block& header, Builder& b) {
  Loop& loop = loops_[header.id];
  llvm::DenseSet<Formula> changing;
  std::vector<Formula> roots;
  for (const Counter& counter : loop.counters) {
    changing.insert(counter.self);
    roots.push_back(counter.first);
  }
  for (const Formula formula : formulas_.closure(loop.stepFormulas())) {
    if (llvm::any_of(formulas_[formula].operands, [&](Formula operand) { return changing.contains(operand); }))
      changing.insert(formula);
    if (!changing.contains(formula))
      roots.push_back(formula);
  }
  emit(b, formulas_.closure(roots), loop.invariants);
  for (const Counter& counter : loop.counters) {
    const Id variable = variables_[counter.self] = b.variable(formulas_[counter.self].type);
    setName(module_, variable, "trip");
    b.store(variable, loop.invariants[counter.first]);
  }
}

Id TripCounts::emitStep(const Block& header, Builder& b) {
  const Loop& loop = loops_[header.id];
  llvm::DenseMap<Formula, Id> ids = loop.invariants;
  emit(b, formulas_.closure(loop.stepFormulas()), ids);
  for (const Counter& counter : loop.counters)
    b.store(variables_[counter.self], ids[counter.next]);
  return ids.lookup(loop.again);
}

} // namespace weave::passes::control
