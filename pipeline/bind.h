/// Lets a pass declare just the parameters that it uses, while the registry holds functions of one type.
#pragma once

#include "pipeline/registry.h"

#include <type_traits>

namespace weave::pipeline {

/// The part of `call` that has the type `Part`.
template <class Part>
decltype(auto) partOf(const Invocation& call) {
  if constexpr (std::is_same_v<Part, ir::Module>)
    return (call.module);
  else if constexpr (std::is_same_v<Part, ir::Features>)
    return call.analyses.features();
  else if constexpr (std::is_same_v<Part, passes::ControlSummary>)
    return call.analyses.control();
  else if constexpr (std::is_same_v<Part, target::WgslOptions>)
    return std::as_const(call.context.wgsl);
  else if constexpr (std::is_same_v<Part, target::Target>)
    return std::as_const(call.context.wgsl.target);
  else if constexpr (std::is_same_v<Part, host::HostChanges>)
    return (call.context.host);
  else
    static_assert(sizeof(Part) == 0, "no pass can be given a parameter of this type");
}

template <class Result, class... Parameters>
Result callWithParts(Result (*function)(Parameters...), const Invocation& call) {
  return function(partOf<std::remove_cvref_t<Parameters>>(call)...);
}

/// Calls `Function` with the parts of `call` that the types of its parameters name.
template <auto Function>
auto bind(const Invocation& call) {
  return callWithParts(Function, call);
}

} // namespace weave::pipeline
