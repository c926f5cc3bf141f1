#include "compiler_server/pipeline/plan/renamed_variables.hpp"

#include <algorithm>

namespace ara::server {
namespace {

/// A variable with its guard and temporaries, keyed by the suffix that each adds to its linker name.
using Family = std::map<std::string, SymbolId>;

struct SameNamed {
  std::vector<const SymbolChange*> gone;
  std::vector<const SymbolChange*> come;
};

const Symbol& symbol_of(const SymbolChange& change) {
  return change.before ? change.before->symbol : *change.after.symbol;
}

/// Hashes what must be unchanged for a variable to keep its value under a new linker name.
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
    if (is_state(symbol) && symbol.variable->belongs_to == head.id)
      family.emplace(symbol.name.substr(symbol_of(head).name.size()), change.id);
  }
  return family;
}

/// Variables of the same name in overloads, blocks or template instantiations are matched by source order.
void sort_by_place(std::vector<const SymbolChange*>& changes) {
  std::ranges::sort(changes, {}, [](const SymbolChange* change) {
    const Symbol& symbol = symbol_of(*change);
    return std::tie(symbol.where.line, symbol.where.column, symbol.name);
  });
}

class Pairing {
 public:
  Pairing(const Difference& difference, VariablePlan& plan) : difference_(difference), plan_(plan) {}

  void run() {
    for (auto& [identity, same_named] : group_by_name()) {
      if (same_named.gone.size() != same_named.come.size()) continue;
      sort_by_place(same_named.gone);
      sort_by_place(same_named.come);
      for (std::size_t i = 0; i < same_named.gone.size(); ++i) {
        if (are_one(*same_named.gone[i], *same_named.come[i]))
          successors_[same_named.gone[i]] = same_named.come[i];
      }
    }
    keep_functions_whole();
    for (const auto& [gone, come] : successors_) rename(*gone, *come);
    for (const SymbolChange* gone : gone_) {
      if (is_replaced(*gone)) plan_.replaced.push_back(symbol_of(*gone).variable->name);
    }
  }

 private:
  std::map<Hash, SameNamed> group_by_name() {
    std::map<Hash, SameNamed> by_identity;
    for (const SymbolChange& change : difference_.symbols) {
      const Symbol& symbol = symbol_of(change);
      if ((change.before && change.after.symbol) || !is_users_variable(symbol)) continue;
      if (!change.before) {
        new_names_.insert(symbol.variable->name);
        by_identity[identity_of(symbol)].come.push_back(&change);
      } else if (plan_.ended.contains(change.id) || plan_.forgotten.contains(change.id)) {
        gone_.push_back(&change);
        if (!plan_.reset_modules.contains(change.before->module))
          by_identity[identity_of(symbol)].gone.push_back(&change);
      }
    }
    return by_identity;
  }

  bool are_one(const SymbolChange& gone, const SymbolChange& come) const {
    // If the old static's function is still declared, a different owner is another template instantiation.
    if (!plan_.ended.contains(gone.id) &&
        std::ranges::count(symbol_of(come).owners, symbol_of(gone).owners.back()) == 0)
      return false;
    return std::ranges::equal(family_of(gone, difference_), family_of(come, difference_), {},
                              &Family::value_type::first, &Family::value_type::first);
  }

  /// Whether a newly initialized variable of the same name replaces the removed one.
  bool is_replaced(const SymbolChange& gone) const {
    return plan_.ended.contains(gone.id) && !successors_.contains(&gone) &&
           new_names_.contains(symbol_of(gone).variable->name);
  }

  /// One static may be a flag that says another is initialized, so a function keeps all its statics or none.
  void keep_functions_whole() {
    std::set<DeclarationId> broken;
    for (const SymbolChange* gone : gone_) {
      if (is_replaced(*gone) && !symbol_of(*gone).owners.empty())
        broken.insert(symbol_of(*gone).owners.back());
    }
    std::erase_if(successors_, [&](const auto& pair) {
      const std::vector<DeclarationId>& owners = symbol_of(*pair.first).owners;
      return !owners.empty() && broken.contains(owners.back());
    });
  }

  void rename(const SymbolChange& gone, const SymbolChange& come) {
    const Family after = family_of(come, difference_);
    for (const auto& [suffix, id] : family_of(gone, difference_)) {
      plan_.ended.erase(id);
      plan_.forgotten.erase(id);
      plan_.fresh.erase(after.at(suffix));
      plan_.renamed[id] = after.at(suffix);
    }
  }

  const Difference& difference_;
  VariablePlan& plan_;
  std::vector<const SymbolChange*> gone_;
  std::set<std::string> new_names_;
  std::map<const SymbolChange*, const SymbolChange*> successors_;
};

}  // namespace

void pair_renamed_variables(const Difference& difference, VariablePlan& plan) {
  Pairing(difference, plan).run();
}

}  // namespace ara::server
