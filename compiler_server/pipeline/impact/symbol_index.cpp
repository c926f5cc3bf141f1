#include "compiler_server/pipeline/impact/symbol_index.hpp"

#include <algorithm>

namespace ara::server {
namespace {

template <class Counts>
void count(Counts& counts, typename Counts::key_type key, int by) {
  if ((counts[key] += by) == 0) counts.erase(key);
}

}  // namespace

SymbolPtr SymbolIndex::acquire(SymbolId id, const SymbolPtr& symbol) {
  std::vector<Version>& versions = versions_[id];
  auto version = std::ranges::find_if(
      versions, [&](const Version& each) { return each.symbol == symbol || *each.symbol == *symbol; });
  if (version == versions.end()) {
    version = versions.insert(version, {symbol});
    index(id, *symbol, 1);
  }
  ++version->units;
  return version->symbol;
}

void SymbolIndex::release(SymbolId id, const SymbolPtr& symbol) {
  std::vector<Version>& versions = versions_.at(id);
  auto version = std::ranges::find(versions, symbol, &Version::symbol);
  if (--version->units > 0) return;
  index(id, *symbol, -1);
  versions.erase(version);
  if (versions.empty()) versions_.erase(id);
}

void SymbolIndex::index(SymbolId id, const CompiledSymbol& symbol, int by) {
  for (SymbolId used : symbol.uses) count(users_, used, by);
  for (DeclarationId owner : symbol.owners) count(owned_, owner, by);
  if (!symbol.library) return;
  count(libraries_, id, by);
  library_list_.reset();
}

const CompiledSymbol* SymbolIndex::only_version(SymbolId id) const {
  auto found = versions_.find(id);
  return found != versions_.end() && found->second.size() == 1 ? found->second.front().symbol.get() : nullptr;
}

std::vector<SymbolPtr> SymbolIndex::versions(SymbolId id) const {
  std::vector<SymbolPtr> all;
  if (auto found = versions_.find(id); found != versions_.end()) {
    for (const Version& version : found->second) all.push_back(version.symbol);
  }
  return all;
}

const std::vector<SymbolId>& SymbolIndex::libraries() const {
  if (!library_list_) {
    library_list_.emplace();
    for (const auto& [id, versions] : libraries_) library_list_->push_back(id);
  }
  return *library_list_;
}

}  // namespace ara::server
