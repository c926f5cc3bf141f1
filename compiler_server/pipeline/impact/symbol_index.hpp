// Stores each distinct version of a symbol once for all translation units, and tracks which symbols are used.
#pragma once

#include "compiler_server/jobs/unit.hpp"

namespace ara::server {

class SymbolIndex {
 public:
  /// Records that one more unit has the symbol. Returns the shared copy, which the unit should keep.
  SymbolPtr acquire(SymbolId id, const SymbolPtr& symbol);
  void release(SymbolId id, const SymbolPtr& symbol);

  /// Null unless all units that have the symbol have the same version.
  const CompiledSymbol* only_version(SymbolId id) const;
  std::vector<SymbolPtr> versions(SymbolId id) const;
  bool is_used(SymbolId id) const { return users_.contains(id); }
  /// Whether any symbol is generated from this lambda.
  bool has_code(DeclarationId closure) const { return owned_.contains(closure); }
  /// The sorted ids of the library functions that depend on no project code.
  const std::vector<SymbolId>& libraries() const;

 private:
  struct Version {
    SymbolPtr symbol;
    std::size_t units = 0;
  };

  void index(SymbolId id, const CompiledSymbol& symbol, int by);

  std::unordered_map<SymbolId, std::vector<Version>> versions_;
  // For each key, the next three maps count the symbol versions that use it, belong to it, or define it.
  std::unordered_map<SymbolId, int> users_;
  std::unordered_map<DeclarationId, int> owned_;
  std::map<SymbolId, int> libraries_;
  mutable std::optional<std::vector<SymbolId>> library_list_;
};

}  // namespace ara::server
