#include "compiler_server/pipeline/plan/stored_lambdas.hpp"

#include <algorithm>

namespace ara::server {

StoredLambdas::StoredLambdas(const Difference& difference, const Running& running)
    : difference_(difference), running_(running) {
  std::map<Hash, DeclarationId> added_by_site;
  for (const DeclarationChange& change : difference.declarations) {
    if (!change.before && change.after->site != 0) added_by_site.emplace(change.after->site, change.id);
  }
  for (const DeclarationChange& change : difference.declarations) {
    const auto added = change.after ? added_by_site.end() : added_by_site.find(change.before->site);
    if (added != added_by_site.end()) edited_.emplace(change.id, added->second);
  }
  if (edited_.empty()) return;
  for (const SymbolChange& change : difference.symbols) {
    const Symbol* added = change.before ? nullptr : change.after.symbol;
    if (added && added->stem != 0) added_by_stem_.emplace(added->stem, added);
  }
}

// An object outlives the call through a pointer to the lambda's code, or in a variable of its type. Whatever
// takes that pointer or has that type changes with the lambda, so only changed symbols are searched.
std::optional<Forwards> StoredLambdas::forwards_for(DeclarationId closure) const {
  Forwards forwards;
  for (const SymbolChange& change : difference_.symbols) {
    if (!change.before || change.before->symbol.role == SymbolRole::variant_visit) continue;
    const Symbol& user = change.before->symbol;
    if (user.kind != SymbolKind::constant && user.variable &&
        std::ranges::count(user.variable->leads_to, closure) > 0)
      return std::nullopt;
    for (const SymbolId id : user.addresses) {
      const auto running = running_.symbols.find(id);
      if (running == running_.symbols.end()) continue;
      const Symbol& target = running->second.symbol;
      const bool is_code = target.kind == SymbolKind::function || target.role == SymbolRole::vtable;
      if (!is_code || std::ranges::count(target.owners, closure) == 0) continue;
      const Symbol* successor = successor_of(target);
      if (!successor) return std::nullopt;
      // An old vtable stays as it is. It points to functions, which are forwarded in their turn.
      if (target.kind == SymbolKind::function) forwards.emplace(id, successor->name);
    }
  }
  return forwards;
}

const Symbol* StoredLambdas::successor_of(const Symbol& function) const {
  std::vector<DeclarationId> owners = function.owners;
  for (DeclarationId& owner : owners) {
    if (const auto edited = edited_.find(owner); edited != edited_.end()) owner = edited->second;
  }
  for (auto [added, end] = added_by_stem_.equal_range(function.stem); added != end; ++added) {
    if (added->second->owners == owners) return added->second;
  }
  return nullptr;
}

}  // namespace ara::server
