#include "compiler_server/program/sources.hpp"

#include <algorithm>

namespace ara::server {
namespace {

template <class Index>
void set_presence(Index& index, Hash id, const Source& source, bool present) {
  std::vector<const Source*>& holders = index[id];
  std::erase(holders, &source);
  if (present) holders.push_back(&source);
  if (holders.empty()) index.erase(id);
}

template <class Index>
std::span<const Source* const> holders_of(const Index& index, Hash id) {
  auto found = index.find(id);
  if (found == index.end()) return {};
  return found->second;
}

}  // namespace

void Sources::note_symbol(SymbolId id, const Source& source, bool present) {
  set_presence(definers_, id, source, present);
  touched.symbols[id] = changes;
}

void Sources::note_declaration(DeclarationId id, const Source& source, bool present) {
  set_presence(declarers_, id, source, present);
  touched.declarations[id] = changes;
}

void Sources::note_all(const Source& source, bool present) {
  for (const auto& [id, symbol] : source.unit.symbols) note_symbol(id, source, present);
  for (const auto& [id, declaration] : source.unit.declarations) note_declaration(id, source, present);
  touched.paths[source.path] = touched.schema = changes;
}

void Sources::update(const std::string& path, const std::string& module, Hash number, UnitChange change) {
  ++changes;
  Source& source = files[path];
  source.path = path;
  source.module = module;
  source.number = number;
  // Any function of the optimized code may have inlined one that has changed.
  if (change.object || change.inputs != source.unit.inputs) source.optimized = nullptr;

  for (SymbolId id : change.removed_symbols) note_symbol(id, source, false);
  for (const Symbol& symbol : change.symbols) note_symbol(hash_of(symbol.name), source, true);
  for (DeclarationId id : change.removed_declarations) note_declaration(id, source, false);
  for (const auto& [id, declaration] : change.declarations) note_declaration(id, source, true);
  for (const LineShift& shift : change.line_shifts) touched.line_shifts.emplace_back(shift, changes);
  if (change.schema) touched.schema = changes;
  touched.paths[path] = changes;
  apply(source.unit, std::move(change));
}

void Sources::replace(const std::string& path, const std::string& module, Hash number, Unit unit) {
  remove(path);
  note_all(files[path] = {path, module, number, std::move(unit)}, true);
}

void Sources::remove(const std::string& path) {
  ++changes;
  auto source = files.find(path);
  if (source == files.end()) return;
  note_all(source->second, false);
  files.erase(source);
}

std::size_t Sources::rank_of(const std::string& module) const {
  return std::ranges::find(modules, module, &ModuleFacts::name) - modules.begin();
}

bool Sources::precedes(const Source& first, const Source& second) const {
  if (first.module != second.module) return rank_of(first.module) < rank_of(second.module);
  return first.path < second.path;
}

std::vector<const Source*> Sources::in_order() const {
  std::vector<const Source*> ordered;
  ordered.reserve(files.size());
  for (const auto& [path, source] : files) ordered.push_back(&source);
  std::ranges::sort(ordered, [&](const Source* a, const Source* b) { return precedes(*a, *b); });
  return ordered;
}

std::span<const Source* const> Sources::definers(SymbolId id) const { return holders_of(definers_, id); }
std::span<const Source* const> Sources::declarers(DeclarationId id) const {
  return holders_of(declarers_, id);
}

void Sources::settle(std::uint64_t count) {
  auto is_settled = [&](const auto& entry) { return entry.second <= count; };
  std::erase_if(touched.symbols, is_settled);
  std::erase_if(touched.declarations, is_settled);
  std::erase_if(touched.paths, is_settled);
  std::erase_if(touched.line_shifts, is_settled);
  if (touched.schema <= count) touched.schema = 0;
}

}  // namespace ara::server
