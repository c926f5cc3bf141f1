#include "compiler_server/pipeline/plan/heap_changes.hpp"

#include <algorithm>

#include "compiler_server/pipeline/plan/call_graph.hpp"
#include "compiler_server/pipeline/plan/symbol_names.hpp"

namespace ara::server {
namespace {

using heap::TypeId;

std::set<TypeId> removed_types(const Difference& difference) {
  std::set<TypeId> removed;
  for (const DeclarationChange& change : difference.declarations) {
    if (!change.after && change.before->kind == DeclarationKind::type)
      removed.insert(change.before->object_type);
  }
  // A type's declaration can change its id while its objects' type keeps its own.
  for (const DeclarationChange& change : difference.declarations) {
    if (change.after) removed.erase(change.after->object_type);
  }
  return removed;
}

/// The function for a field's first value: its default initializer, else the constant that every constructor
/// gives it, else value-initialization. Empty if there is none.
std::string choose_default(const std::vector<const FieldDefault*>& offered) {
  using Source = FieldDefault::Source;
  std::set<DeclarationId> constructors;
  std::set<std::string> constants;
  std::uint32_t expected = 0;
  std::string otherwise;
  for (const FieldDefault* each : offered) {
    if (each->source == Source::initializer) return each->symbol;
    if (each->source == Source::value_initialization) {
      otherwise = each->symbol;
      continue;
    }
    constructors.insert(each->constructor);
    expected = each->constructors;
    if (!each->delegates) constants.insert(each->symbol);
  }
  const bool all_agree =
      constructors.size() == expected && constants.size() == 1 && !constants.begin()->empty();
  return all_agree ? *constants.begin() : otherwise;
}

void add_field_defaults(const UnitIndex& sources, HeapChanges& changes) {
  std::map<std::pair<TypeId, std::string>, std::vector<const FieldDefault*>> by_field;
  for (const FieldDefault* each : sources.field_defaults())
    by_field[{each->declarer, each->field}].push_back(each);
  for (const auto& [field, offered] : by_field) {
    std::string symbol = choose_default(offered);
    if (!symbol.empty())
      changes.functions.push_back(
          {HeapFunction::Use::field_default, field.first, std::move(symbol), field.second});
  }
}

/// The project's functions and constants that now do or hold something else.
std::unordered_set<SymbolId> edited_code(const Difference& difference) {
  std::unordered_set<SymbolId> edited;
  for (const auto& [id, before, after] : difference.symbols) {
    if (!before || before->symbol.where.line == 0) continue;
    const Symbol& was = before->symbol;
    const bool has_new_value = after.symbol && was.variable && after.symbol->variable &&
                               was.variable->initial_value != after.symbol->variable->initial_value;
    if (has_new_value || (!is_state(was) && (!after.symbol || was.hash != after.symbol->hash)))
      edited.insert(id);
  }
  return edited;
}

void add_reordered(const Running& running, const Difference& difference, HeapChanges& changes) {
  if (running.key_functions.empty()) return;
  const std::unordered_set<SymbolId> edited = edited_code(difference);
  if (edited.empty()) return;
  for (const SymbolId id : running.key_functions) {
    const Symbol& function = running.symbols.at(id).symbol;
    if (function.role == SymbolRole::indirect_key_function || reach_of(running, {&id, 1}).uses_any(edited))
      changes.reordered.push_back(function.serves);
  }
}

void add_obsolete(const UnitIndex& sources, const Running& running, const Difference& difference,
                  const Classification& edit, HeapChanges& changes) {
  for (const TypeId id : removed_types(difference)) {
    const auto known = running.layouts.find(id);
    const bool is_renamed =
        std::ranges::count(edit.renamed_types, id, &std::pair<TypeId, TypeId>::first) != 0;
    if (known != running.layouts.end() && !known->second->vtable_pointers.empty() && !is_renamed)
      changes.obsolete.push_back(id);
  }
  // An instantiation is described only while some code makes objects of it.
  for (const auto& [id, before, after] : difference.declarations) {
    if (before && after && before->shape != after->shape && running.layouts.contains(after->object_type) &&
        !sources.touched.types.contains(after->object_type))
      changes.obsolete.push_back(after->object_type);
  }
  for (const DeclarationId lambda : edit.lost_lambdas)
    changes.obsolete.push_back(running.declarations.at(lambda).object_type);
  for (const auto& [id, before, after] : difference.symbols) {
    if (!before || before->symbol.kind != SymbolKind::function) continue;
    const Symbol& function = before->symbol;
    if (after.symbol || edit.forwards.contains(id)) continue;
    const auto lambda = std::ranges::find_first_of(function.owners, edit.lost_lambdas);
    if (lambda != function.owners.end())
      changes.obsolete_functions[function.name] = running.declarations.at(*lambda).name;
    if (function.role == SymbolRole::coroutine_resume && (edit.coroutine_changed || edit.layout_changed))
      changes.obsolete_functions[function.name] = "a suspended coroutine";
  }
  for (const std::string& name : edit.retyped_functions)
    changes.obsolete_functions[name] = "a pointer to " + readable(name);
}

}  // namespace

HeapChanges plan_heap_changes(const UnitIndex& sources, const Running& running, const Difference& difference,
                              const Classification& edit) {
  HeapChanges changes{.types = difference.types, .renamed = edit.renamed_types};
  for (const auto& [id, before, after] : difference.symbols) {
    if (after.symbol == nullptr || after.symbol->serves == TypeId::none ||
        (before && before->symbol.serves == after.symbol->serves))
      continue;
    const auto use = after.symbol->role == SymbolRole::manager ? HeapFunction::Use::manager
                                                               : HeapFunction::Use::key_function;
    changes.functions.push_back({use, after.symbol->serves, after.symbol->name});
  }
  if (!running.loaded) return changes;
  if (edit.layout_changed) add_field_defaults(sources, changes);
  add_reordered(running, difference, changes);
  if (edit.level == Level::swap) add_obsolete(sources, running, difference, edit, changes);
  return changes;
}

bool changes_decoders(const Running& running, const Difference& difference) {
  if (running.asset_decoders.empty()) return false;
  const std::vector<SymbolId> decoders(running.asset_decoders.begin(), running.asset_decoders.end());
  return reach_of(running, decoders).uses_any(edited_code(difference));
}

std::vector<std::pair<TypeId, TypeId>> find_renamed_types(const Running& running,
                                                          const Difference& difference) {
  const std::set<TypeId> removed = removed_types(difference);
  std::vector<std::pair<TypeId, TypeId>> renamed;
  if (removed.empty()) return renamed;
  std::set<TypeId> arriving;
  for (const heap::TypePtr& type : difference.types) {
    arriving.insert(type->id);
    for (const heap::FormerId& former : type->former_ids) {
      if (removed.contains(former.renamed_from) && running.layouts.contains(former.id))
        renamed.emplace_back(former.id, type->id);
    }
  }
  for (const auto& [id, type] : running.layouts) {
    for (const heap::FormerId& former : type->former_ids) {
      if (removed.contains(former.renamed_to) && arriving.contains(former.id))
        renamed.emplace_back(id, former.id);
    }
  }
  return renamed;
}

}  // namespace ara::server
