// The module functions that an engine can ask for, and those that it holds pointers to.
#pragma once

#include <map>
#include <optional>
#include <string_view>

#include "runtime/protocol/patch.hpp"

namespace ara::host {

class ExportedFunctions {
 public:
  /// Marks the function as bound, so that no patch may remove it, and returns its symbol. Empty if there is
  /// no such function.
  std::optional<std::string> bind(std::string_view name, std::string_view signature);
  /// The names of the bound functions that the patch would remove or whose signatures it would change.
  std::vector<std::string> broken_by(const Patch& patch) const;
  void apply(const Patch& patch);

 private:
  std::map<std::string, ExportedFunction> by_symbol_;
  std::map<std::string, ExportedFunction> bound_;
};

}  // namespace ara::host
