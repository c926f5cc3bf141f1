#include "compiler_server/pipeline/plan/patch_builder.hpp"

#include <algorithm>

#include "compiler_server/pipeline/plan/edit_notes.hpp"
#include "compiler_server/pipeline/plan/heap_changes.hpp"
#include "compiler_server/pipeline/plan/restart_reasons.hpp"
#include "compiler_server/pipeline/plan/schema_merge.hpp"
#include "compiler_server/pipeline/plan/sections.hpp"
#include "compiler_server/pipeline/plan/symbol_names.hpp"
#include "compiler_server/pipeline/plan/type_graph.hpp"
#include "compiler_server/pipeline/plan/variables.hpp"
#include "runtime/base/support/append.hpp"
#include "runtime/base/support/paths.hpp"

namespace ara::server {
namespace {

Touched everything_in(const UnitIndex& sources) {
  Touched all{.schema = sources.changes};
  for (const auto& [path, source] : sources.files) {
    all.paths[path];
    all.outside_readers[path];
    for (const auto& [file, hash] : source.unit.inputs) all.texts[file] = {hash, source.module};
    for (const auto& [id, symbol] : source.unit.symbols) {
      if (all.symbols.try_emplace(id).second) all.add_types(symbol->types, 0);
    }
    for (const auto& [id, instance] : source.unit.instances) all.declarations[id];
    for (const auto& [node, facts] : source.unit.facts) {
      for (const auto& [id, declaration] : facts->declarations) all.declarations[id];
      all.add_types(facts->types, 0);
    }
  }
  return all;
}

std::vector<std::string> from_root(const std::set<std::string>& files, const std::string& root) {
  std::vector<std::string> relative;
  relative.reserve(files.size());
  for (const std::string& file : files) relative.push_back(shown_path(root, file));
  return relative;
}

class PatchBuilder {
 public:
  PatchBuilder(const UnitIndex& sources, const Touched& touched, const Running& running,
               std::set<std::string> edited_modules)
      : sources_(sources),
        touched_(touched),
        running_(running),
        difference_(compare(sources, touched, running)) {
    entry_.added.edited_modules = std::move(edited_modules);
  }

  const Difference& difference() const { return difference_; }

  PlannedEntry run(const std::string& root, const PlanOptions& options) {
    report_.files = from_root(difference_.files, root);
    if (!difference_.errors.empty())
      return {{.errors = std::move(difference_.errors), .patch = std::move(patch_)}};

    if (running_.loaded) edit_ = classify(difference_, running_);
    variables_ = plan_variables(sources_, running_, difference_, edit_);
    patch_.heap = plan_heap_changes(sources_, running_, difference_, edit_);
    decide_level(options);
    list_modules();
    add_code();
    add_variables();
    if (!running_.loaded) add_sections();
    add_declarations();
    add_optimized();
    add_the_rest();
    add_heap();
    if (!sources_.is_program()) append(report_.diagnostics, warnings_of_main(difference_));
    append(report_.diagnostics, notes_on_edit(running_, difference_, variables_));
    bool empty = patch_.silent && patch_.definitions.empty() && patch_.heap.types.empty() &&
                 patch_.optimized.empty() && patch_.withdrawn.empty();
    return {{.empty = empty, .reads_clock = touched_.clock_reader != 0, .patch = std::move(patch_)},
            std::move(entry_)};
  }

 private:
  void decide_level(const PlanOptions& options) {
    report_.level = running_.loaded ? edit_.level : Level::load;
    report_.reason = running_.loaded ? edit_.reason : "the first load";
    if (!running_.loaded) return;
    patch_.silent = difference_.files.empty() && edit_.level < Level::swap && variables_.ended.empty() &&
                    (!edit_.code_changed || touched_.clock_reader != 0);
    if (patch_.silent) return;

    auto at_least_swap = [&](const std::string& why) {
      if (report_.level >= Level::swap) return;
      report_.level = Level::swap;
      report_.reason += ", " + why;
    };
    for (const std::string& module : difference_.edited_modules) {
      if (!is_hot(sources_, entry_.added.edited_modules, module))
        at_least_swap("the first edit to the cold module " + module);
      entry_.added.edited_modules.insert(module);
    }
    if (options.swap) at_least_swap("and the player could not link it alone");
  }

  void list_modules() {
    report_.modules.clear();
    bool swaps = report_.level != Level::bodies && report_.level != Level::additions;
    std::set<std::string> listed = difference_.changed_manifests;  // Removed modules too.
    for (const ModuleFacts& module : sources_.modules) {
      bool edited = difference_.edited_modules.contains(module.name) ||
                    difference_.changed_manifests.contains(module.name);
      bool is_dependent =
          difference_.project_manifest ||
          std::ranges::any_of(module.depends, [&](const std::string& name) { return listed.contains(name); });
      if (!edited && !(swaps && is_dependent)) continue;
      listed.insert(module.name);
      report_.modules.push_back({module.name, !swaps   ? ModuleAction::patched
                                              : edited ? ModuleAction::rebuilt
                                                       : ModuleAction::relinked});
    }
    for (const std::string& name : difference_.changed_manifests) {
      if (sources_.rank_of(name) == sources_.modules.size())
        report_.modules.push_back({name, ModuleAction::rebuilt});
    }
  }

  void send(const std::shared_ptr<CodeObject>& object) {
    if (!running_.objects.contains(object->id) && entry_.added.objects.insert(object->id).second) {
      patch_.objects.push_back(object);
    }
  }

  /// `before` is the version that runs, if any.
  void define(const Chosen& chosen, const Symbol* before, bool moves = false) {
    const CompiledSymbol& symbol = *chosen.symbol;
    if (!defined_.insert(symbol_id(symbol.name)).second) return;
    send(symbol.object);
    moves |= before != nullptr && needs_new_storage(*before, symbol, running_);
    patch_.definitions.push_back(
        {symbol.name, symbol.kind, symbol.object->id, symbol.size, symbol.alignment, moves});
    patch_.definitions.back().is_weak = !symbol.strong && !symbol.internal;
    if (is_state(symbol) || (symbol.variable && !symbol.types.empty()))
      patch_.definitions.back().variable = describe(chosen);
    if (running_.retired.contains(symbol.name)) entry_.no_longer_retired.push_back(symbol.name);
  }

  static VariableInfo describe(const Chosen& chosen) {
    const VariableFacts& facts = *chosen.symbol->variable;
    const auto name_of = [&](SymbolId id) {
      const auto found = chosen.source->unit.symbols.find(id);
      return found == chosen.source->unit.symbols.end() ? "" : found->second->name;
    };
    return {.name = facts.name,
            .type = chosen.symbol->types.empty() ? nullptr : chosen.symbol->types.front(),
            .initializer = name_of(facts.initializer),
            .destructor = facts.destructor,
            .belongs_to = name_of(facts.belongs_to),
            .own_destructor = facts.own_destructor};
  }

  void add_code() {
    if (edit_.layout_changed) retire_old_layouts();
    std::unordered_set<SymbolId> pointed_to;
    for (const SymbolChange& change : difference_.symbols) {
      if (change.before)
        pointed_to.insert(change.before->symbol.addresses.begin(), change.before->symbol.addresses.end());
    }
    for (const SymbolChange& change : difference_.symbols) {
      const Symbol* before = change.before ? &change.before->symbol : nullptr;
      const bool is_project_code = before && before->kind == SymbolKind::function && !before->library;
      if (is_project_code && (!change.after.symbol || change.after.symbol->hash != before->hash))
        patch_.edited.push_back(before->name);
      if (const Symbol* after = change.after.symbol) {
        entry_.added.symbols[change.id] = {*after, change.after.source->module};
        bool differs = !before || before->hash != after->hash || before->placement != after->placement ||
                       before->kind != after->kind || (after->variable && before->layouts != after->layouts);
        if (differs && !is_state(*after)) define(change.after, before);
        if (differs) trap_dropped(after->uses);
      } else if (!is_state(*before)) {
        entry_.removed_symbols.push_back(change.id);
        if (const auto forward = edit_.forwards.find(change.id); forward != edit_.forwards.end()) {
          patch_.forwarded.emplace(before->name, forward->second);
        } else if (before->kind == SymbolKind::function) {
          retire(*before, pointed_to.contains(change.id));
        }
      }
    }
    std::erase_if(patch_.trapped,
                  [&](const std::string& name) { return defined_.contains(symbol_id(name)); });
  }

  /// A call from new code to a function that nothing defines must trap, not run the function's old code.
  void trap_dropped(const std::vector<SymbolId>& uses) {
    for (SymbolId id : uses) {
      auto dropped = running_.dropped.find(id);
      if (dropped != running_.dropped.end() && sources_.definers(id).empty() &&
          std::ranges::count(patch_.trapped, dropped->second) == 0)
        patch_.trapped.push_back(dropped->second);
    }
  }

  /// A library may still hold an object with its class's old layout. Using it must fault, not run on.
  void retire_old_layouts() {
    for (SymbolId id : running_.vtables) {
      if (!edit_.changed_types.contains(running_.symbols.at(id).symbol.declaration)) continue;
      if (Chosen vtable = choose(sources_, id); vtable.symbol) define(vtable, nullptr, /*moves=*/true);
    }
    patch_.trapped.assign(running_.retired.begin(), running_.retired.end());
    entry_.no_longer_retired = patch_.trapped;
    std::ranges::for_each(patch_.trapped, [this](const std::string& name) { make_obsolete(name); });
  }

  void make_obsolete(const std::string& function) {
    if (sources_.definers(symbol_id(function)).empty())
      patch_.heap.obsolete_functions.emplace(function, "code that the program no longer has");
  }

  void retire(const Symbol& function, bool pointed_to) {
    bool removed = function.strong || (function.declaration != DeclarationId::none &&
                                       sources_.declarations(function.declaration).empty() &&
                                       running_.declarations.contains(function.declaration) &&
                                       !running_.declarations.at(function.declaration).implicit);
    if (const Symbol* heir = removed && !edit_.layout_changed ? with_other_linkage(function) : nullptr) {
      patch_.forwarded.emplace(function.name, heir->name);
    } else if (removed || (pointed_to && edit_.layout_changed)) {
      patch_.trapped.push_back(function.name);
      if (!removed) make_obsolete(function.name);
    } else {
      if (pointed_to) entry_.added.retired.insert(function.name);
      if (!function.library && function.owners.empty())
        entry_.added.dropped.emplace(symbol_id(function.name), function.name);
    }
  }

  /// The same function under its new linker name, if the edit added or removed `static`. Otherwise null.
  const Symbol* with_other_linkage(const Symbol& function) const {
    auto was = running_.declarations.find(function.declaration);
    if (was == running_.declarations.end()) return nullptr;
    auto is = std::ranges::find_if(difference_.symbols, [&](const SymbolChange& change) {
      const Symbol* added = change.before ? nullptr : change.after.symbol;
      if (!added || added->declaration == DeclarationId::none || added->where.file != function.where.file)
        return false;
      const std::vector<const Declaration*> declared = sources_.declarations(added->declaration);
      return !declared.empty() && declared.front()->name == was->second.name &&
             declared.front()->shape == was->second.shape && readable(added->name) == readable(function.name);
    });
    return is == difference_.symbols.end() ? nullptr : is->after.symbol;
  }

  void add_variables() {
    for (SymbolId id : variables_.ended) {
      const RunningSymbol& running = running_.symbols.at(id);
      const VariableFacts& facts = *running.symbol.variable;
      patch_.destroyed.push_back(running.symbol.name);
      const bool is_declared =
          variables_.fresh.contains(id) || !sources_.declarations(running.symbol.declaration).empty();
      if (!facts.name.empty() && is_declared &&
          (variables_.fresh.contains(id) || sources_.definers(id).empty()))
        report_.reset.push_back(facts.name);
      if (sources_.definers(id).empty()) entry_.removed_symbols.push_back(id);
    }
    report_.reset.insert(report_.reset.end(), variables_.replaced.begin(), variables_.replaced.end());
    std::ranges::sort(report_.reset);
    entry_.removed_symbols.insert(entry_.removed_symbols.end(), variables_.forgotten.begin(),
                                  variables_.forgotten.end());

    for (const auto& [old_id, new_id] : variables_.kept) {
      define(choose(sources_, new_id), running_.find(old_id));
      patch_.definitions.back().value_of = running_.find(old_id)->name;
      if (old_id != new_id) entry_.removed_symbols.push_back(old_id);
    }

    std::vector<Chosen> initialized;
    for (SymbolId id : variables_.fresh) {
      Chosen chosen = choose(sources_, id);
      define(chosen, running_.find(id));
      if (chosen.symbol->variable->initializer != SymbolId::none) initialized.push_back(chosen);
    }
    sort_for_initialization(initialized);
    for (const Chosen& chosen : initialized) {
      patch_.initializers.push_back(
          chosen.source->unit.symbols.at(chosen.symbol->variable->initializer)->name);
    }
  }

  void add_sections() {
    std::vector<Chosen> members;
    for (const SymbolChange& change : difference_.symbols) {
      const Symbol& symbol = *change.after.symbol;
      if (symbol.variable && !symbol.variable->section.empty()) members.push_back(change.after);
    }
    sort_for_initialization(members);
    lay_out_sections(members, patch_);
  }

  /// As in a clean build: by priority, then by file, then by place in the file.
  void sort_for_initialization(std::vector<Chosen>& variables) const {
    std::map<const UnitRecord*, std::unordered_map<NodeId, std::size_t>> places;
    for (const Chosen& chosen : variables) {
      if (!chosen.symbol->depends.empty()) places[chosen.source][chosen.symbol->depends.front()];
    }
    for (auto& [source, nodes] : places) {
      std::size_t place = 0;
      for (const SectionPtr& section : source->unit.outline.sections) {
        for (const Node& node : section->nodes) {
          if (auto wanted = nodes.find(node.id); wanted != nodes.end()) wanted->second = ++place;
        }
      }
    }
    const auto turn = [&](const Chosen& chosen) {
      const Symbol& symbol = *chosen.symbol;
      const std::size_t place = symbol.depends.empty() ? 0 : places[chosen.source][symbol.depends.front()];
      return std::tuple(symbol.variable->order >> 32, place, symbol.variable->order);
    };
    const auto priority = [](const Chosen& chosen) {
      return std::min<std::uint64_t>(chosen.symbol->variable->order >> 32, UINT16_MAX);
    };
    std::ranges::sort(variables, [&](const Chosen& a, const Chosen& b) {
      const bool is_one_link = !sources_.is_program() || a.source->module == b.source->module;
      if (is_one_link && priority(a) != priority(b)) return priority(a) < priority(b);
      return a.source != b.source ? sources_.precedes(*a.source, *b.source) : turn(a) < turn(b);
    });
  }

  void add_declarations() {
    for (DeclarationChange& change : difference_.declarations) {
      std::optional<ExportedFunction> was = change.before ? change.before->exported : std::nullopt;
      std::optional<ExportedFunction> is = change.after ? change.after->exported : std::nullopt;
      if (was && was != is) patch_.removed_exports.push_back(was->symbol);
      if (is && was != is) patch_.exports.push_back(*is);
      if (change.before && change.before->pinned && edit_.changed_types.contains(change.id)) {
        patch_.changed_pinned.push_back(change.before->name);
      }
      if (change.after) {
        entry_.added.declarations[change.id] = std::move(*change.after);
      } else if (!change.before->implicit || change.before->kind == DeclarationKind::closure) {
        entry_.removed_declarations.push_back(change.id);
      }
    }
  }

  void add_optimized() {
    std::map<Hash, RunningOptimized> outdated = running_.optimized;
    for (const auto& [path, source] : sources_.files) {
      if (!source.optimized) continue;
      RunningOptimized wanted{
          source.optimized->id,
          sources_.is_program() || !is_hot(sources_, entry_.added.edited_modules, source.module)};
      if (auto running = outdated.find(source.number);
          running != outdated.end() && running->second == wanted) {
        outdated.erase(running);
        continue;
      }
      send(source.optimized);
      patch_.optimized.push_back(
          {source.number, wanted.object, source.optimized_functions, wanted.any_thread});
      entry_.added.optimized[source.number] = wanted;
    }
    for (const auto& [unit, optimized] : outdated) patch_.withdrawn.push_back(unit);
    entry_.withdrawn = patch_.withdrawn;
  }

  void add_heap() {
    HeapChanges& heap = patch_.heap;
    for (const heap::TypePtr& type : heap.types) entry_.added.layouts[type->id] = type;
    for (const auto& [from, to] : heap.renamed) entry_.removed_layouts.push_back(from);
    const bool moves_data = std::ranges::any_of(patch_.definitions, &Definition::moves);
    if (!running_.loaded ||
        (report_.level != Level::swap && !variables_.ties && heap.reordered.empty() && !moves_data))
      return;
    if (!variables_.ties) variables_.ties = find_ties(running_);
    const auto name_of = [&](SymbolId id) {
      const auto kept = variables_.kept.find(id);
      return kept == variables_.kept.end() ? running_.find(id)->name
                                           : choose(sources_, kept->second).symbol->name;
    };
    for (const auto& [first, second] : *variables_.ties)
      heap.ties.emplace_back(name_of(first), name_of(second));
  }

  void add_the_rest() {
    for (const ModuleFacts& module : sources_.modules) {
      if (difference_.changed_manifests.contains(module.name)) {
        patch_.libraries.insert(patch_.libraries.end(), module.load_order.begin(), module.load_order.end());
      }
    }
    patch_.changes_decoders = changes_decoders(running_, difference_);
    patch_.still_called = difference_.left_to_libraries;
    if (report_.level == Level::load || report_.level == Level::swap) {
      patch_.schema = difference_.schema ? difference_.schema : running_.schema;
      std::set<DeclarationId> holders = could_hold(running_, edit_.changed_types);
      if (is_held_erased(running_, edit_.changed_types) || !edit_.lost_lambdas.empty())
        holders.merge(could_hold(running_, {DeclarationId::any_object}));
      patch_.changed_types = as_hashes(holders);
    }
    entry_.added.schema = std::move(difference_.schema);
    entry_.added.outside_inputs = newly_read_outside_inputs(sources_, touched_);
    std::erase_if(entry_.added.outside_inputs,
                  [&](const auto& input) { return running_.outside_inputs.contains(input.first); });
    for (const auto& [file, text] : touched_.texts) entry_.added.texts[file] = text.hash;
    entry_.added.modules = sources_.modules;
    entry_.added.project_manifest = sources_.project_manifest;
    for (const auto& [path, when] : touched_.paths) {
      if (auto source = sources_.files.find(path); source != sources_.files.end()) {
        const Unit& unit = source->second.unit;
        RunningUnit& running = entry_.added.units[path] = {
            source->second.number, source->second.module, {}, unit.outline.includes(), unit.held};
        for (const auto& [file, hash] : unit.inputs) running.inputs.insert(file);
      } else {
        entry_.removed_units.push_back(path);
      }
    }
  }

  const UnitIndex& sources_;
  const Touched& touched_;
  const Running& running_;
  Difference difference_;
  Classification edit_;
  VariablePlan variables_;
  Patch patch_;
  ReloadReport& report_ = patch_.report;
  JournalEntry entry_;
  std::unordered_set<SymbolId> defined_;
};

}  // namespace

bool is_hot(const UnitIndex& sources, const std::set<std::string>& edited_modules,
            const std::string& module) {
  std::size_t rank = sources.rank_of(module);
  return edited_modules.contains(module) || (rank < sources.modules.size() && sources.modules[rank].hot);
}

PlannedEntry plan_entry(const std::string& root, const UnitIndex& sources, const Running& running,
                        const PlanOptions& options) {
  std::optional<std::string> restart = why_restart(sources, running);
  if (!restart && !options.restart.empty()) restart = options.restart;
  if (running.loaded && !restart) {
    PatchBuilder builder(sources, sources.touched, running, running.edited_modules);
    const std::optional<std::string> section = changed_section(builder.difference());
    if (!section) return builder.run(root, options);
    restart = "the variables in the section " + *section + " changed";
  }

  // A new player has nothing, so it is sent the whole program.
  Touched all = everything_in(sources);
  Running nothing;
  PlannedEntry planned = PatchBuilder(sources, all, nothing, running.edited_modules).run(root, options);
  planned.entry.from_nothing = planned.plan.restarts_journal = true;
  if (running.loaded) {
    ReloadReport& report = planned.plan.patch.report;
    report.level = Level::restart;
    report.reason = *restart;
    report.files = from_root(compare(sources, sources.touched, running).files, root);
  }
  return planned;
}

}  // namespace ara::server
