#include "compiler_server/pipeline/plan/variables.hpp"

#include <algorithm>

#include "compiler_server/pipeline/plan/renamed_variables.hpp"
#include "compiler_server/pipeline/plan/type_graph.hpp"

namespace ara::server {
namespace {

bool leads_into(const VariableFacts& variable, const std::set<DeclarationId>& types) {
  return std::ranges::any_of(variable.leads_to, [&](DeclarationId type) { return types.contains(type); });
}

bool is_extern_constant(const Symbol& symbol) {
  return symbol.strong && symbol.variable && symbol.variable->is_const;
}

bool could_be_a_table(const Symbol& symbol) {
  return !symbol.variable->is_const && (symbol.size > sizeof(void*) || !symbol.variable->leads_to.empty());
}

class VariablePlanner {
 public:
  VariablePlanner(const UnitIndex& sources, const Running& running, const Difference& difference)
      : sources_(sources), running_(running), difference_(difference) {}

  void follow_edits() {
    std::set<DeclarationId> removed;
    for (const DeclarationChange& change : difference_.declarations) {
      if (!change.after && !change.before->implicit) removed.insert(change.id);
    }
    for (const SymbolChange& change : difference_.symbols) follow_edit(change);
    if (removed.empty()) return;
    for (SymbolId id : running_.variables) {
      const RunningSymbol& running = running_.symbols.at(id);
      const Symbol& symbol = running.symbol;
      bool undeclared =
          removed.contains(symbol.declaration) ||
          std::ranges::any_of(symbol.owners, [&](DeclarationId owner) { return removed.contains(owner); });
      if (is_state(symbol) && undeclared && sources_.definers(id).empty()) plan.ended.insert(id);
    }
  }

  /// Resets each module that has a variable which could reach a changed type or a moved value. Its variables
  /// can depend on each other in ways that no type shows, such as a flag that says a pointer is set, so they
  /// are all reset together.
  void follow_types(const Classification& edit, const std::set<DeclarationId>& dangling) {
    std::set<DeclarationId> seeds = dangling;
    seeds.insert(edit.changed_types.begin(), edit.changed_types.end());
    if (!edit.changed_types.empty() || edit.coroutine_changed || edit.pointer_retyped)
      seeds.insert(DeclarationId::any_type);
    if (edit.closure_changed) seeds.insert(DeclarationId::any_closure);
    if (seeds.empty()) return;
    std::set<DeclarationId> named = could_hold(running_, edit.changed_types);
    std::set<DeclarationId> at_risk = could_hold(running_, seeds);

    for (SymbolId id : running_.variables) {
      const RunningSymbol& running = running_.symbols.at(id);
      if (!is_state(running.symbol)) continue;
      const VariableFacts& variable = *running.symbol.variable;
      if (variable.name.empty() && leads_into(variable, named)) restart(id);  // A library's variable.
      if (!variable.name.empty() && leads_into(variable, at_risk)) plan.reset_modules.insert(running.module);
    }
    for (std::size_t done = 0; done != plan.reset_modules.size(); follow_registrars()) {
      done = plan.reset_modules.size();
      for (SymbolId id : running_.variables) {
        const RunningSymbol& running = running_.symbols.at(id);
        if (is_users_variable(running.symbol) && plan.reset_modules.contains(running.module)) restart(id);
      }
    }
  }

  /// Resets the variables whose initializers read a changed `extern const`. Its value is defined in another
  /// file, so it is not in the initializer's hash.
  void follow_constants() {
    std::set<SymbolId> changed;
    for (const SymbolChange& change : difference_.symbols) {
      const Symbol* after = change.after.symbol;
      if (change.before && after && is_extern_constant(*after) && is_extern_constant(change.before->symbol) &&
          change.before->symbol.variable->initial_value != after->variable->initial_value) {
        changed.insert(change.id);
      }
    }
    for (std::size_t done = 0; done != changed.size();) {
      done = changed.size();
      for (SymbolId id : running_.variables) {
        const RunningSymbol& running = running_.symbols.at(id);
        const Symbol* initializer = initializer_of(running.symbol);
        if (!initializer ||
            std::ranges::none_of(initializer->uses, [&](SymbolId used) { return changed.contains(used); }))
          continue;
        restart(id);
        if (running.symbol.variable->is_const) changed.insert(id);
      }
    }
  }

  void add_companions() {
    if (plan.ended.empty() && plan.forgotten.empty()) return;
    for (SymbolId id : running_.variables) {
      const RunningSymbol& running = running_.symbols.at(id);
      if (!is_state(running.symbol)) continue;
      if (plan.ended.contains(running.symbol.variable->belongs_to)) restart(id);
      if (plan.forgotten.contains(running.symbol.variable->belongs_to)) plan.forgotten.insert(id);
    }
  }

  VariablePlan plan;

 private:
  void restart(SymbolId id) {
    plan.ended.insert(id);
    if (const Symbol* now = choose(sources_, id).symbol; now && is_state(*now)) plan.fresh.insert(id);
  }

  const Symbol* initializer_of(const Symbol& variable) const {
    auto found = is_users_variable(variable) ? running_.symbols.find(variable.variable->initializer)
                                             : running_.symbols.end();
    return found == running_.symbols.end() ? nullptr : &found->second.symbol;
  }

  /// An initializer may register something in another module's table. If that table is reset, reset the
  /// initializer's module too, so that it registers again.
  void follow_registrars() {
    std::unordered_multimap<SymbolId, SymbolId> users;
    for (const auto& [id, running] : running_.symbols) {
      if (running.symbol.role == SymbolRole::vtable) continue;  // Making an object calls none of its methods.
      for (SymbolId used : running.symbol.uses) users.emplace(used, id);
    }
    std::unordered_set<SymbolId> reaching;
    for (SymbolId id : plan.ended) {
      if (could_be_a_table(running_.symbols.at(id).symbol)) reaching.insert(id);
    }
    for (std::vector<SymbolId> open(reaching.begin(), reaching.end()); !open.empty();) {
      auto [user, end] = users.equal_range(open.back());
      for (open.pop_back(); user != end; ++user) {
        if (reaching.insert(user->second).second) open.push_back(user->second);
      }
    }
    for (SymbolId id : running_.variables) {
      const RunningSymbol& running = running_.symbols.at(id);
      if (initializer_of(running.symbol) && reaching.contains(running.symbol.variable->initializer))
        plan.reset_modules.insert(running.module);
    }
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
      return user.after.symbol != nullptr || user.before->symbol.declaration == DeclarationId::none;
    });
  }

  const UnitIndex& sources_;
  const Running& running_;
  const Difference& difference_;
};

}  // namespace

VariablePlan plan_variables(const UnitIndex& sources, const Running& running, const Difference& difference,
                            const Classification& edit, const std::set<DeclarationId>& dangling) {
  VariablePlanner planner(sources, running, difference);
  planner.follow_edits();
  planner.follow_constants();
  planner.follow_types(edit, dangling);
  pair_renamed_variables(difference, planner.plan);
  planner.add_companions();
  return std::move(planner.plan);
}

}  // namespace ara::server
