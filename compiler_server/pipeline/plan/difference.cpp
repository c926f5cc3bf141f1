#include "compiler_server/pipeline/plan/difference.hpp"

#include <algorithm>

#include "compiler_server/pipeline/plan/schema_merge.hpp"
#include "compiler_server/pipeline/plan/symbol_names.hpp"

namespace ara::server {
namespace {

template <class Map>
const typename Map::mapped_type* find_in(const Map& map, const typename Map::key_type& key) {
  auto found = map.find(key);
  return found == map.end() ? nullptr : &found->second;
}

/// Merges every file's view of a declaration. One file may see only a prototype. Two files may break the ODR
/// by giving different types one name, and an edit to either must still be detected.
std::optional<Declaration> merged(const UnitIndex& sources, DeclarationId id) {
  std::optional<Declaration> all;
  std::set<Hash> shapes;
  std::set<Hash> constructions;
  std::set<DeclarationId> leads_to;
  bool coroutine = false;
  for (const Declaration* each : sources.declarations(id)) {
    const Declaration& one = *each;
    if (!all || one.exported) all = one;
    coroutine |= one.coroutine;
    shapes.insert(one.shape);
    constructions.insert(one.construction);
    leads_to.insert(one.leads_to.begin(), one.leads_to.end());
  }
  if (!all) return all;
  all->coroutine = coroutine;
  all->shape = all->construction = 0;
  for (Hash shape : shapes) all->shape += shape;
  for (Hash construction : constructions) all->construction += construction;
  all->leads_to.assign(leads_to.begin(), leads_to.end());
  return all;
}

void check_single_definition(const UnitIndex& sources, SymbolId id, const Chosen& chosen,
                             Difference& difference) {
  for (const UnitRecord* other : sources.definers(id)) {
    const Symbol& symbol = *other->unit.symbols.at(id);
    if (other == chosen.source || !symbol.strong) continue;
    const Location& first = chosen.symbol->where;
    difference.errors.push_back({.module = other->module,
                                 .where = symbol.where,
                                 .message = readable(symbol.name) + " is defined twice: in " + other->path +
                                            " and in " + chosen.source->path + " (" + first.file + ":" +
                                            std::to_string(first.line) +
                                            "). Remove one, or make it static or inline"});
  }
}

void compare_symbols(const UnitIndex& sources, const Touched& touched, const Running& running,
                     Difference& difference) {
  std::vector<std::string> gone;
  for (const auto& [id, when] : touched.symbols) {
    SymbolChange change{id, find_in(running.symbols, id), choose(sources, id)};
    const Symbol* after = change.after.symbol;
    if (after && after->strong) check_single_definition(sources, id, change.after, difference);
    if (after ? change.before && change.before->symbol == *after : !change.before) continue;
    difference.symbols.push_back(change);
    if (after || !sources.symbols().is_used(id)) continue;
    // Only the player knows whether a library has a function of that name.
    const Symbol& before = change.before->symbol;
    (before.strong && before.kind == SymbolKind::function ? difference.left_to_libraries : gone)
        .push_back(before.name);
  }
  std::ranges::sort(difference.symbols, {}, &SymbolChange::id);
  std::ranges::move(undefined_errors(sources, gone), std::back_inserter(difference.errors));
}

void compare_files(const UnitIndex& sources, const Touched& touched, const Running& running,
                   Difference& difference) {
  std::map<std::string, std::string> owners;  // A header belongs to the first module that reads it.
  auto changed = [&](const std::string& file, const std::string& module) {
    difference.files.insert(file);
    auto [owner, is_new] = owners.emplace(file, module);
    if (sources.rank_of(module) < sources.rank_of(owner->second)) owner->second = module;
  };
  for (const auto& [path, when] : touched.paths) {
    const RunningUnit* before = find_in(running.units, path);
    const UnitRecord* after = find_in(sources.files, path);
    if (before && (!after || after->module != before->module)) {
      difference.removed_files.push_back(path);
      changed(path, before->module);
    }
    if (!after) continue;
    if (!before) {
      difference.added_files.push_back(path);
      changed(path, after->module);
      continue;
    }
    if (after->unit.outline.includes() > before->includes) difference.files_that_include_more.push_back(path);
    for (const auto& [file, hash] : after->unit.inputs) {
      if (before->inputs.contains(file)) continue;
      difference.added_files.push_back(file);
      changed(file, "");
    }
  }
  for (const auto& [file, text] : touched.texts) {
    if (const Hash* before = find_in(running.texts, file); before && *before != text.hash)
      changed(file, text.module);
  }
  for (const auto& [file, module] : owners) {
    if (!module.empty()) difference.edited_modules.insert(module);
  }
}

/// Adds the modules whose own files are unchanged, but whose code was changed by an edited header.
void find_edited_through_headers(const UnitIndex& sources, Difference& difference) {
  auto note = [&](std::span<const UnitRecord* const> holders) {
    for (const UnitRecord* source : holders) {
      if (difference.edited_modules.contains(source->module)) continue;
      const bool read_anew = std::ranges::any_of(
          source->unit.inputs, [&](const auto& input) { return difference.files.contains(input.first); });
      if (read_anew) difference.edited_modules.insert(source->module);
    }
  };
  for (const SymbolChange& change : difference.symbols) {
    if (change.before && change.after.symbol && change.before->symbol.hash != change.after.symbol->hash) {
      note(sources.definers(change.id));
    }
  }
  for (const DeclarationChange& change : difference.declarations) {
    if (change.before && change.after && change.before->shape != change.after->shape)
      note(sources.declarers(change.id));
  }
}

void compare_manifests(const UnitIndex& sources, const Running& running, Difference& difference) {
  difference.project_manifest = sources.project_manifest != running.project_manifest;
  for (const ModuleFacts& module : sources.modules) {
    if (std::ranges::find(running.modules, module) == running.modules.end())
      difference.changed_manifests.insert(module.name);
  }
  for (const ModuleFacts& module : running.modules) {
    if (sources.rank_of(module.name) == sources.modules.size())
      difference.changed_manifests.insert(module.name);
  }
}

}  // namespace

Chosen choose(const UnitIndex& sources, SymbolId id) {
  Chosen best;
  const CompiledSymbol* only = sources.symbols().only_version(id);
  for (const UnitRecord* source : sources.definers(id)) {
    const CompiledSymbol& symbol = only ? *only : *source->unit.symbols.at(id);
    if (!best.symbol ||
        (symbol.strong != best.symbol->strong ? symbol.strong : sources.precedes(*source, *best.source))) {
      best = {&symbol, source};
    }
  }
  return best;
}

std::vector<Diagnostic> undefined_errors(const UnitIndex& sources, const std::vector<std::string>& names) {
  if (names.empty()) return {};
  std::unordered_map<SymbolId, Chosen> users;
  for (const std::string& name : names) users[symbol_id(name)];
  for (const UnitRecord* source : sources.in_order()) {
    for (const auto& [id, symbol] : source->unit.symbols) {
      for (SymbolId used : symbol->uses) {
        auto user = users.find(used);
        if (user == users.end() || (user->second.symbol && user->second.symbol->where.line != 0)) continue;
        user->second = {symbol.get(), source};
      }
    }
  }
  std::vector<Diagnostic> errors;
  for (const std::string& name : names) {
    const Chosen& user = users.at(symbol_id(name));
    Diagnostic& error = errors.emplace_back(Diagnostic{.message = "undefined symbol " + readable(name)});
    if (user.symbol) {
      error.module = user.source->module;
      error.where = user.symbol->where;
      error.message += ", used by " + readable(user.symbol->name);
    }
    error.message += sources.is_program()
                         ? ": define it, or build the program again if a new file or library has it"
                         : ": define it, or name its library under [build] in ara.module.toml";
  }
  return errors;
}

Difference compare(const UnitIndex& sources, const Touched& touched, const Running& running) {
  Difference difference;
  compare_symbols(sources, touched, running, difference);
  for (const auto& [id, when] : touched.declarations) {
    DeclarationChange change{id, find_in(running.declarations, id), merged(sources, id)};
    if (change.before ? change.after != *change.before : change.after.has_value()) {
      difference.declarations.push_back(std::move(change));
    }
  }
  std::ranges::sort(difference.declarations, {}, &DeclarationChange::id);
  for (const auto& [id, entry] : touched.types) {
    const heap::TypePtr* before = find_in(running.layouts, id);
    if (!before || (*before)->layout != entry.first->layout) difference.types.push_back(entry.first);
  }
  for (const auto& [node, edit] : touched.edits) difference.edits.emplace(node, edit.first);
  compare_files(sources, touched, running, difference);
  find_edited_through_headers(sources, difference);
  compare_manifests(sources, running, difference);

  if (touched.schema != 0 || !running.schema || !difference.changed_manifests.empty()) {
    Schema schema = merge_schemas(sources.reflected(), difference.errors);
    if (schema != running.schema) difference.schema = std::move(schema);
  }
  return difference;
}

}  // namespace ara::server
