#include "compiler_server/unit/unit.hpp"

#include <unordered_set>

#include "runtime/support/files.hpp"
#include "runtime/support/paths.hpp"

namespace ara::server {
namespace {

// Finding unused objects takes a pass over every symbol, so small edits share one.
constexpr std::size_t objects_between_sweeps = 64;

void drop_unused_objects(Unit& unit) {
  std::unordered_set<Hash> used;
  for (const auto& [id, symbol] : unit.symbols) used.insert(symbol.object);
  std::erase_if(unit.objects, [&](const auto& entry) { return !used.contains(entry.first); });
}

}  // namespace

Hash outside_stamp(const std::string& path) {
  if (is_inside(path, "/usr")) return file_stamp(path);
  const std::optional<std::string> text = read_file(path);
  return text ? hash_of(*text) : 0;
}

void apply(Unit& unit, UnitChange change) {
  unit.inputs = std::move(change.inputs);
  if (change.outside_inputs) unit.outside_inputs = std::move(*change.outside_inputs);
  unit.exact_lines = change.exact_lines;

  for (SymbolId id : change.removed_symbols) unit.symbols.erase(id);
  for (Symbol& symbol : change.symbols) {
    SymbolId id = hash_of(symbol.name);
    unit.symbols[id] = std::move(symbol);
  }
  for (DeclarationId id : change.removed_declarations) unit.declarations.erase(id);
  for (auto& [id, declaration] : change.declarations) unit.declarations[id] = std::move(declaration);

  if (change.schema) {
    unit.schema = std::move(*change.schema);
    unit.reflected_at = std::move(change.reflected_at);
  }
  if (change.outline) unit.outline = std::move(*change.outline);
  for (DeclarationId id : change.edited_bodies) unit.outline.bodies.erase(id);
  for (OutlineItem& item : change.added_items) unit.outline.items.push_back(std::move(item));

  if (change.object) unit.objects[change.object->id] = change.object;
  if (change.outline || (change.object && unit.objects.size() % objects_between_sweeps == 0))
    drop_unused_objects(unit);
}

}  // namespace ara::server
