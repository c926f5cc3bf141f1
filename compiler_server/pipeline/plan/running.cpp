#include "compiler_server/pipeline/plan/running.hpp"

#include "runtime/base/support/binary.hpp"

namespace ara::server {
namespace {

template <class Map, class Keys>
void amend(Map& map, const Keys& removed, Map& added) {
  for (const auto& key : removed) map.erase(key);
  for (auto& [key, value] : added) map[key] = std::move(value);
}

template <class Id>
void set_member(std::set<Id>& part, Id id, bool is_member) {
  if (is_member) {
    part.insert(id);
  } else {
    part.erase(id);
  }
}

void update_parts(Running& running, const JournalEntry& step) {
  for (SymbolId id : step.removed_symbols) {
    for (auto* part : {&running.variables, &running.named_variables, &running.latching,
                       &running.key_functions, &running.asset_decoders, &running.vtables, &running.erasers})
      part->erase(id);
  }
  for (const auto& [id, added] : step.added.symbols) {
    const Symbol& symbol = added.symbol;
    set_member(running.variables, id, symbol.variable.has_value());
    set_member(running.named_variables, id, is_users_variable(symbol));
    set_member(running.latching, id, !symbol.latches.empty());
    set_member(running.key_functions, id,
               symbol.role == SymbolRole::indirect_key_function ||
                   (symbol.role == SymbolRole::key_function && !symbol.library));
    set_member(running.asset_decoders, id, symbol.role == SymbolRole::asset_decoder && !symbol.library);
    set_member(running.vtables, id, symbol.role == SymbolRole::vtable);
    set_member(running.erasers, id, !symbol.erases.empty());
  }
  for (DeclarationId id : step.removed_declarations) running.types.erase(id);
  for (const auto& [id, added] : step.added.declarations) {
    set_member(running.types, id,
               added.kind == DeclarationKind::type || !added.leads_to.empty() || !added.bases.empty());
  }
}

}  // namespace

void advance(Running& running, JournalEntry step) {
  if (step.from_nothing) running = {};
  update_parts(running, step);
  Running& added = step.added;
  running.loaded = true;
  running.modules = std::move(added.modules);
  running.project_manifest = added.project_manifest;
  running.edited_modules = std::move(added.edited_modules);
  if (added.schema) running.schema = std::move(added.schema);
  amend(running.units, step.removed_units, added.units);
  amend(running.symbols, step.removed_symbols, added.symbols);
  amend(running.declarations, step.removed_declarations, added.declarations);
  amend(running.layouts, step.removed_layouts, added.layouts);
  amend(running.optimized, step.withdrawn, added.optimized);
  for (const std::string& name : step.no_longer_retired) running.retired.erase(name);
  for (const auto& [file, hash] : added.texts) running.texts[file] = hash;
  running.outside_inputs.merge(added.outside_inputs);
  running.retired.merge(added.retired);
  running.dropped.merge(added.dropped);
  running.objects.merge(added.objects);
}

std::string encode(const JournalEntries& steps) { return to_binary(steps); }
JournalEntries decode_entries(std::string_view bytes) { return from_binary<JournalEntries>(bytes); }

}  // namespace ara::server
