#include "compiler_server/worker/codegen/known_symbols.hpp"

namespace ara::worker {
using namespace clang;

KnownSymbols::KnownSymbols(const GenerateJob& job, Fingerprints& prints) : job_(job), prints_(prints) {
  for (const KnownSymbol& symbol : job.stale) stale_[symbol.id] = symbol.code;
}

const KnownSymbol* KnownSymbols::find_live(SymbolId id) const {
  const auto found = std::ranges::lower_bound(job_.live, id, {}, &KnownSymbol::id);
  return found != job_.live.end() && found->id == id ? &*found : nullptr;
}

bool KnownSymbols::is_live(const NamedDecl* decl) {
  if (auto known = live_.find(decl->getCanonicalDecl()); known != live_.end()) return known->second;
  bool live = false;
  if (!decl->isTemplated() && !decl->hasAttr<AlwaysInlineAttr>()) {
    const auto variants = prints_.variants(decl);
    live = std::ranges::any_of(variants, [&](const auto& each) { return is_live(each.id); }) &&
           std::ranges::none_of(variants, [&](const auto& each) { return is_stale(each.id); });
  }
  return live_[decl->getCanonicalDecl()] = live;
}

bool KnownSymbols::has_code(const Symbol& symbol) const {
  const SymbolId id = symbol_id(symbol.name);
  if (std::ranges::binary_search(job_.compiled, symbol.code())) return true;
  return unit_has(id) && (is_stale(id) ? stale_.lookup(id) : find_live(id)->code) == symbol.code();
}

bool KnownSymbols::generate_anyway(const FunctionDecl* function) {
  return std::exchange(live_[function->getCanonicalDecl()], false);
}

}  // namespace ara::worker
