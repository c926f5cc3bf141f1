#include "compiler_server/pipeline/plan/type_graph.hpp"

#include <algorithm>

namespace ara::server {

std::set<DeclarationId> could_hold(const Running& running, const std::set<DeclarationId>& types) {
  // A pointer to a base may point to any class derived from it, but those do not hold each other. So `inside`
  // has the types whose own members lead there, and `holders` also their bases.
  std::set<DeclarationId> inside = types;
  std::set<DeclarationId> holders = types;
  for (std::size_t known = 0; known != inside.size() + holders.size();) {
    known = inside.size() + holders.size();
    for (DeclarationId id : running.types) {
      const Declaration& type = running.declarations.at(id);
      if (std::ranges::any_of(type.leads_to,
                              [&](DeclarationId member) { return holders.contains(member); }) ||
          std::ranges::any_of(type.bases, [&](DeclarationId base) { return inside.contains(base); })) {
        inside.insert(id);
        holders.insert(id);
      }
      if (holders.contains(id)) holders.insert(type.bases.begin(), type.bases.end());
    }
  }
  return holders;
}

bool is_held_erased(const Running& running, std::set<DeclarationId> types) {
  std::erase_if(types, [&](DeclarationId id) {
    auto known = running.declarations.find(id);
    return known == running.declarations.end() || known->second.kind == DeclarationKind::closure;
  });
  if (types.empty()) return false;
  const std::set<DeclarationId> holders = could_hold(running, types);
  return std::ranges::any_of(running.erasers, [&](SymbolId id) {
    const Symbol& symbol = running.symbols.at(id).symbol;
    return std::ranges::any_of(symbol.erases, [&](DeclarationId type) { return holders.contains(type); });
  });
}

}  // namespace ara::server
