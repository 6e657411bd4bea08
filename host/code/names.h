/// Identifiers that both TypeScript and Rust take, made from a module's names.
#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>

namespace weave::host {

/// A name in generated code, and the text of the module that it stands for, if it had to change.
struct CodeName {
  /// It may be a keyword that Rust can write with `r#`, and that TypeScript allows for a property.
  std::string identifier;
  std::string original;
};

/// Gives out names that differ from each other.
class NameScope {
public:
  /// For a member or a module: `original` as far as it is an identifier. `fallback` stands in for an empty one.
  CodeName claim(std::string_view original, std::string_view fallback);
  /// For a type, in PascalCase and without paths: `OptionU32` for `core::option::Option<u32>`.
  CodeName claimType(std::string_view original, std::string_view fallback);

private:
  std::string unique(const std::string& wanted, std::string_view separator);

  std::set<std::string> taken_;
  /// The last number that was put after each name.
  std::map<std::string, size_t> suffixes_;
};

/// `max_bind_groups` for `maxBindGroups`.
std::string snakeCase(std::string_view camelCase);

} // namespace weave::host
