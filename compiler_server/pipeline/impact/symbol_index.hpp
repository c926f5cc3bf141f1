// The distinct versions of the symbols that the units have, each kept once, with their reverse edges.
#pragma once

#include "compiler_server/jobs/unit.hpp"

namespace ara::server {

class SymbolIndex {
 public:
  /// One more unit has the symbol. Returns the copy that it is to keep.
  SymbolPtr acquire(SymbolId id, const SymbolPtr& symbol);
  void release(SymbolId id, const SymbolPtr& symbol);

  /// Null unless all units that have the symbol have the same version.
  const CompiledSymbol* only_version(SymbolId id) const;
  std::vector<SymbolPtr> versions(SymbolId id) const;
  bool is_used(SymbolId id) const { return users_.contains(id); }
  /// Whether any code is made of a lambda.
  bool has_code(DeclarationId closure) const { return owned_.contains(closure); }
  /// Sorted: the functions that nothing of the project has a part in.
  const std::vector<SymbolId>& libraries() const;

 private:
  struct Version {
    SymbolPtr symbol;
    std::size_t units = 0;
  };

  void index(SymbolId id, const CompiledSymbol& symbol, int by);

  std::unordered_map<SymbolId, std::vector<Version>> versions_;
  // These count versions.
  std::unordered_map<SymbolId, int> users_;
  std::unordered_map<DeclarationId, int> owned_;
  std::map<SymbolId, int> libraries_;
  mutable std::optional<std::vector<SymbolId>> library_list_;
};

}  // namespace ara::server
