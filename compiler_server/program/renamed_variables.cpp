#include "compiler_server/program/renamed_variables.hpp"

#include <algorithm>

namespace ara::server {
namespace {

/// A variable's symbol, and those that follow it, by how their names go on from its own.
using Family = std::map<std::string, SymbolId>;

struct Namesakes {
  std::vector<const SymbolChange*> gone;
  std::vector<const SymbolChange*> come;
};

const Symbol& symbol_of(const SymbolChange& change) {
  return change.before ? change.before->symbol : *change.after.symbol;
}

/// All that a user would know the variable by, and that must be the same for its value to stay.
Hash identity_of(const Symbol& symbol) {
  const VariableFacts& variable = *symbol.variable;
  return Hasher()
      .add(variable.name)
      .add(symbol.where.file)
      .add(variable.type)
      .add(variable.initial_value)
      .add(static_cast<int>(symbol.kind))
      .add(symbol.size)
      .add(symbol.alignment)
      .value();
}

Family family_of(const SymbolChange& head, const Difference& difference) {
  Family family{{"", head.id}};
  for (const SymbolChange& change : difference.symbols) {
    const Symbol& symbol = symbol_of(change);
    if (is_state(symbol) && symbol.variable->follows == head.id)
      family.emplace(symbol.name.substr(symbol_of(head).name.size()), change.id);
  }
  return family;
}

}  // namespace

void pair_renamed_variables(const Difference& difference, VariablePlan& plan) {
  std::map<Hash, Namesakes> by_identity;
  for (const SymbolChange& change : difference.symbols) {
    const Symbol& symbol = symbol_of(change);
    if ((change.before && change.after.symbol) || !is_state(symbol) || symbol.variable->name.empty())
      continue;
    if (!change.before) {
      by_identity[identity_of(symbol)].come.push_back(&change);
    } else if ((plan.ended.contains(change.id) || plan.forgotten.contains(change.id)) &&
               !plan.reset_modules.contains(change.before->module)) {
      by_identity[identity_of(symbol)].gone.push_back(&change);
    }
  }

  for (const auto& [identity, namesakes] : by_identity) {
    if (namesakes.gone.size() != 1 || namesakes.come.size() != 1) continue;
    const SymbolChange& gone = *namesakes.gone.front();
    const SymbolChange& come = *namesakes.come.front();
    // Else they are in two instances of one template.
    const std::vector<DeclarationId>& owners = symbol_of(come).owners;
    if (plan.forgotten.contains(gone.id) && std::ranges::count(owners, symbol_of(gone).owners.back()) == 0)
      continue;
    const Family before = family_of(gone, difference);
    const Family after = family_of(come, difference);
    if (!std::ranges::equal(before, after, {}, &Family::value_type::first, &Family::value_type::first))
      continue;
    for (const auto& [suffix, id] : before) {
      plan.ended.erase(id);
      plan.forgotten.erase(id);
      plan.fresh.erase(after.at(suffix));
      plan.renamed[id] = after.at(suffix);
    }
  }
}

}  // namespace ara::server
