#include "host/process/patching/exported_functions.hpp"

#include <algorithm>

namespace ara::host {

std::optional<std::string> ExportedFunctions::bind(std::string_view name, std::string_view signature) {
  for (const auto& [symbol, function] : by_symbol_) {
    if (function.name != name || function.signature != signature) continue;
    bound_[symbol] = function;
    return symbol;
  }
  return std::nullopt;
}

std::vector<std::string> ExportedFunctions::broken_by(const Patch& patch) const {
  std::vector<std::string> names;
  for (const std::string& symbol : patch.removed_exports) {
    const auto bound = bound_.find(symbol);
    if (bound != bound_.end() && std::ranges::count(patch.exports, bound->second) == 0) {
      names.push_back(bound->second.name);
    }
  }
  return names;
}

void ExportedFunctions::apply(const Patch& patch) {
  for (const std::string& symbol : patch.removed_exports) by_symbol_.erase(symbol);
  for (const ExportedFunction& function : patch.exports) by_symbol_[function.symbol] = function;
}

}  // namespace ara::host
