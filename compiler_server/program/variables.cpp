#include "compiler_server/program/variables.hpp"

#include <algorithm>

#include "compiler_server/program/type_graph.hpp"

namespace ara::server {
namespace {

bool leads_into(const VariableFacts& variable, const std::set<DeclarationId>& types) {
  return std::ranges::any_of(variable.leads_to, [&](DeclarationId type) { return types.contains(type); });
}

class VariablePlanner {
 public:
  VariablePlanner(const Sources& sources, const Running& running, const Difference& difference)
      : sources_(sources), running_(running), difference_(difference) {}

  void follow_edits() {
    std::set<DeclarationId> removed;
    for (const DeclarationChange& change : difference_.declarations) {
      if (!change.after && !change.before->implicit) removed.insert(change.id);
    }
    for (const SymbolChange& change : difference_.symbols) follow_edit(change);
    if (removed.empty()) return;
    for (const auto& [id, running] : running_.symbols) {
      const Symbol& symbol = running.symbol;
      bool undeclared =
          removed.contains(symbol.declaration) ||
          std::ranges::any_of(symbol.owners, [&](DeclarationId owner) { return removed.contains(owner); });
      if (is_state(symbol) && undeclared && sources_.definers(id).empty()) plan.ended.insert(id);
    }
  }

  /// A module's variables depend on each other in ways that no type shows, such as a flag that says that a
  /// pointer has been set. So they start again together or not at all.
  void follow_types(const Classification& edit) {
    if (edit.changed_types.empty() && !edit.coroutine_changed) return;
    std::set<DeclarationId> named = could_hold(running_, edit.changed_types);
    std::set<DeclarationId> seeds = edit.changed_types;
    seeds.insert(any_type);
    if (edit.closure_changed) seeds.insert(any_closure);
    std::set<DeclarationId> named_or_erased = could_hold(running_, seeds);

    for (const auto& [id, running] : running_.symbols) {
      if (!is_state(running.symbol)) continue;
      const VariableFacts& variable = *running.symbol.variable;
      if (variable.name.empty() && leads_into(variable, named)) restart(id);  // A library's own.
      if (!variable.name.empty() && leads_into(variable, named_or_erased))
        plan.reset_modules.insert(running.module);
    }
    for (const auto& [id, running] : running_.symbols) {
      if (is_state(running.symbol) && !running.symbol.variable->name.empty() &&
          plan.reset_modules.contains(running.module)) {
        restart(id);
      }
    }
  }

  void add_companions() {
    if (plan.ended.empty() && plan.forgotten.empty()) return;
    for (const auto& [id, running] : running_.symbols) {
      if (!is_state(running.symbol)) continue;
      if (plan.ended.contains(running.symbol.variable->follows)) restart(id);
      if (plan.forgotten.contains(running.symbol.variable->follows)) plan.forgotten.insert(id);
    }
  }

  VariablePlan plan;

 private:
  void restart(SymbolId id) {
    plan.ended.insert(id);
    if (const Symbol* now = choose(sources_, id).symbol; now && is_state(*now)) plan.fresh.insert(id);
  }

  void follow_edit(const SymbolChange& change) {
    const Symbol* before =
        change.before && is_state(change.before->symbol) ? &change.before->symbol : nullptr;
    const Symbol* after = change.after.symbol;
    if (before && after) {
      if (before->kind != after->kind || before->size != after->size ||
          before->variable->type != after->variable->type ||
          before->variable->initial_value != after->variable->initial_value) {
        restart(change.id);
      }
    } else if (after && is_state(*after)) {
      plan.fresh.insert(change.id);
    } else if (before && !before->owners.empty() && lost_by_its_function(change.id)) {
      plan.forgotten.insert(change.id);
    }
  }

  /// Tells a static that was deleted from one whose function is merely unused for now.
  bool lost_by_its_function(SymbolId id) const {
    return std::ranges::any_of(difference_.symbols, [&](const SymbolChange& user) {
      if (!user.before || std::ranges::count(user.before->symbol.uses, id) == 0) return false;
      return user.after.symbol != nullptr || user.before->symbol.declaration == 0;
    });
  }

  const Sources& sources_;
  const Running& running_;
  const Difference& difference_;
};

}  // namespace

VariablePlan plan_variables(const Sources& sources, const Running& running, const Difference& difference,
                            const Classification& edit) {
  VariablePlanner planner(sources, running, difference);
  planner.follow_edits();
  planner.follow_types(edit);
  planner.add_companions();
  return std::move(planner.plan);
}

}  // namespace ara::server
