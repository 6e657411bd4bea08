#include "passes/pointers/variants.h"

#include "ir/decorations.h"
#include "ir/types.h"
#include "passes/support/blocks.h"
#include "passes/support/pointer_types.h"

namespace weave::passes {

using namespace ir;

namespace {

/// The limit of both SPIR-V and WGSL.
constexpr size_t kMaxParameters = 255;

} // namespace

llvm::Error Variants::request(Inst& call, llvm::function_ref<Coordinates(Id)> coordinatesOf) {
  Builder b(module_, call);
  Signature signature;
  llvm::SmallDenseMap<Id, uint32_t> locals;
  Ids operands{call[0]};
  uint32_t position = 0;
  for (const Inst& parameter : module_.function(call[0]).parameters()) {
    const Id argument = call[++position];
    if (!isReference(module_, parameter.type)) {
      operands.push_back(argument);
      continue;
    }
    const Coordinates coordinates = coordinatesOf(argument);
    std::vector<Target>& targets = signature.targets.emplace_back();
    for (const AccessPath path : coordinates.targets) {
      const AccessPaths::Steps steps = paths_.stepsOf(path);
      Target& target = targets.emplace_back(Target{.steps = {steps.begin(), steps.end()}});
      const Inst& root = module_.def(paths_.rootOf(path));
      if (!root.function()) {
        target.global = root.id;
        continue;
      }
      if (locals.try_emplace(root.id, locals.size() + 1).second) {
        signature.locals.push_back(root.type);
        operands.push_back(root.id);
      }
      target.local = locals[root.id];
    }
    budget_.spend(targets.size() > 1 ? targets.size() : 0);
    llvm::append_range(operands, encode(b, paths_, coordinates, coordinates.targets));
  }
  if (operands.size() > std::max<size_t>(call.size(), 1 + kMaxParameters))
    return error(call,
                 "passing these pointers as indices takes more than " + llvm::Twine(kMaxParameters) + " parameters");
  module_.setOperands(call, operands);

  Requests& requests = requests_[call[0]];
  const auto [entry, added] = requests.calls.try_emplace(std::move(signature));
  if (added)
    requests.order.push_back(&entry->first);
  entry->second.push_back(&call);
  return llvm::Error::success();
}

llvm::Expected<Function*> Variants::clone(const Function& function) {
  const auto copyOf = [&](const Inst& inst) -> Inst& {
    Inst& copy = module_.create(inst.op, inst.type, inst.operands(), inst.loc);
    copyAttached(module_, inst.id, copy.id);
    return copy;
  };
  Function& copy = module_.createFunction(copyOf(function.def()));
  removeDecoration(module_, copy.id(), spv::Decoration::LinkageAttributes);
  IdMap ids{{function.id(), copy.id()}};
  for (const Inst& parameter : function.parameters()) {
    copy.header.append(copyOf(parameter));
    ids[parameter.id] = copy.header.last()->id;
  }
  if (llvm::Error failure = copyBody(module_, function, copy, ids, budget_))
    return failure;
  return &copy;
}

Variants::Instance Variants::specialize(Function& function, const Signature& signature) {
  Instance instance{&function, {}};
  Ids locals;
  auto targets = signature.targets.begin();
  for (Inst& parameter : function.parameters()) {
    if (!isReference(module_, parameter.type))
      continue;
    const std::vector<Target>& passed = *targets++;
    if (passed.size() == 1 && passed.front().local > locals.size() && passed.front().steps.empty()) {
      parameter.type = signature.locals[locals.size()];
      locals.push_back(parameter.id);
      continue;
    }
    const std::string name(nameOf(module_, parameter.id));
    const auto addParameter = [&](Id type, std::string_view suffix) {
      Inst& added = module_.create(Op::OpFunctionParameter, type, {}, parameter.loc);
      function.header.insert(&parameter, added);
      setName(module_, added.id, name.empty() ? name : name + std::string(suffix));
      return added.id;
    };
    Instance::Parameter& replaced = instance.replaced.emplace_back(Instance::Parameter{&parameter, {}, {}});
    for (const Target& target : passed) {
      if (target.local > locals.size())
        locals.push_back(addParameter(signature.locals[locals.size()], "_owner"));
      const Id root = target.local ? locals[target.local - 1] : target.global;
      AccessPath path = root ? paths_.root(root) : AccessPath::Null;
      for (const uint32_t step : target.steps)
        path = *paths_.step(path, step);
      replaced.targets.push_back(path);
    }
    for (uint32_t at = 0; at < encodedSize(paths_, replaced.targets); ++at)
      replaced.encoded.push_back(addParameter(intType(module_), at == 0 && passed.size() > 1 ? "_tag" : "_index"));
  }
  for (const Instance::Parameter& replaced : instance.replaced)
    function.header.remove(*replaced.inst);

  Ids types;
  for (const Inst& parameter : function.parameters())
    types.push_back(parameter.type);
  if (module_.def(function.def()[1]).operands(1) != Words(types))
    function.def().set(1, functionType(module_, function.def().type, types));
  return instance;
}

llvm::Expected<std::vector<Variants::Instance>> Variants::instantiate(Function& function, bool isRoot) {
  Requests& requests = requests_[function.id()];
  const bool keepsOriginal = isRoot || requests.order.empty();
  std::vector<Function*> bodies;
  if (!keepsOriginal)
    bodies.push_back(&function);
  while (bodies.size() < requests.order.size()) {
    llvm::Expected<Function*> copy = clone(function);
    if (!copy)
      return copy.takeError();
    bodies.push_back(*copy);
  }
  std::vector<Instance> instances;
  if (keepsOriginal)
    instances.push_back({&function, {}});
  for (const auto [body, signature] : llvm::zip(bodies, requests.order)) {
    instances.push_back(specialize(*body, *signature));
    for (Inst* call : requests.calls[*signature])
      call->set(0, body->id());
  }
  return instances;
}

} // namespace weave::passes
