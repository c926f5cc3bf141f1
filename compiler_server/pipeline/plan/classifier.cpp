#include "compiler_server/pipeline/plan/classifier.hpp"

#include <algorithm>

#include "compiler_server/pipeline/plan/heap_changes.hpp"
#include "compiler_server/pipeline/plan/symbol_names.hpp"
#include "compiler_server/pipeline/plan/type_graph.hpp"
#include "runtime/base/support/paths.hpp"

namespace ara::server {
namespace {

/// Ranks the reasons for one level. The report gives the one closest to what the user typed.
enum class Weight : std::uint8_t { none, vague, derived, named, direct };

std::optional<std::string> first_missing(const std::vector<std::string>& names,
                                         const std::vector<std::string>& from) {
  for (const std::string& name : names) {
    if (std::ranges::find(from, name) == from.end()) return name;
  }
  return std::nullopt;
}

class Classifier {
 public:
  Classifier(const Difference& difference, const Running& running)
      : difference_(difference), running_(running), lambdas_(difference, running) {}

  Classification run() {
    for (const std::string& file : difference_.files) {
      raise(Level::bodies, Weight::vague, std::string(file_name(file)) + " changed, but none of its code");
    }
    for (const std::string& file : difference_.added_files)
      raise(Level::additions, Weight::derived, std::string(file_name(file)) + " was added");
    for (const std::string& file : difference_.files_that_include_more)
      raise(Level::additions, Weight::vague, std::string(file_name(file)) + " gained an #include");
    for (const std::string& file : difference_.removed_files)
      raise(Level::swap, Weight::direct, std::string(file_name(file)) + " was removed");
    for (const std::string& module : difference_.changed_manifests) {
      const auto known = std::ranges::find(running_.modules, module, &ModuleFacts::name);
      raise(Level::swap, Weight::direct,
            known == running_.modules.end() ? module + " was added"
            : known->link_order             ? "the build of " + module + " changed"
                                            : "the manifest of " + module + " changed");
    }
    if (difference_.project_manifest) raise(Level::swap, Weight::direct, "ara.project.toml changed");
    for (const DeclarationChange& change : difference_.declarations) declaration(change);
    for (const heap::TypePtr& type : difference_.types) layout(*type);
    for (const SymbolChange& change : difference_.symbols) symbol(change);
    for (const auto& [node, name] : difference_.edits) {
      if (!name.empty() && found_.code_changed) raise(Level::bodies, Weight::direct, name + " changed");
    }
    if (difference_.schema && running_.schema) reflection(*running_.schema, *difference_.schema);
    find_retyped_pointers();
    find_renames();
    if (found_.level == Level::swap) found_.coroutine_changed |= strands_a_coroutine();
    return std::move(found_);
  }

 private:
  void raise(Level level, Weight weight, const std::string& reason) {
    if (std::pair(level, weight) <= std::pair(found_.level, weight_)) return;
    found_.level = level;
    found_.reason = reason;
    weight_ = weight;
  }

  void invalidate(DeclarationId type) {
    found_.changed_types.insert(type);
    found_.layout_changed = true;
  }

  void declaration(const DeclarationChange& change) {
    if (!change.before) {
      if (!change.after->implicit) raise(Level::additions, Weight::named, change.after->name + " was added");
    } else if (!change.after) {
      removed(change.id, *change.before);
    } else {
      changed(change.id, *change.before, *change.after);
    }
  }

  void removed_lambda(DeclarationId id, const Declaration& before) {
    if (std::optional<Forwards> forwards = lambdas_.forwards_for(id)) {
      found_.code_changed |= !forwards->empty();
      return found_.forwards.merge(*forwards);
    }
    found_.changed_types.insert(id);
    found_.lost_lambdas.insert(id);
    raise(Level::swap, Weight::named, before.name + " changed, and can outlive the call");
  }

  void removed(DeclarationId id, const Declaration& before) {
    if (before.kind == DeclarationKind::closure) removed_lambda(id, before);
    if (before.implicit) return;
    if (before.kind == DeclarationKind::type) invalidate(id);
    if (before.kind == DeclarationKind::enumerator) invalidate(before.owner);
    found_.coroutine_changed |= before.coroutine;
    bool replaced = std::ranges::any_of(difference_.declarations, [&](const DeclarationChange& other) {
      return !other.before && other.after->name == before.name;
    });
    const std::string aspect =
        before.kind == DeclarationKind::function ? "the signature of " : "the declaration of ";
    raise(Level::swap, Weight::named,
          replaced ? aspect + before.name + " changed" : before.name + " was removed");
  }

  void changed(DeclarationId id, const Declaration& before, const Declaration& after) {
    if (before.shape != after.shape) reshaped(id, before, after);
    if (before.construction == after.construction) return;
    if (before.kind == DeclarationKind::function && before.owner != DeclarationId::none &&
        !is_reflected(before.owner))
      return;
    if (before.deduced) retyped_functions_.insert(id);
    found_.coroutine_changed |= before.coroutine;
    raise(Level::swap, Weight::named,
          before.kind == DeclarationKind::type  ? "the defaults of " + after.name + " changed"
          : before.coroutine || after.coroutine ? "the coroutine " + after.name + " changed"
                                                : after.name + " changed what it makes");
  }

  void reshaped(DeclarationId id, const Declaration& before, const Declaration& after) {
    if (after.kind == DeclarationKind::function) {
      retyped_functions_.insert(id);
      return raise(Level::swap, Weight::named, "the signature of " + after.name + " changed");
    }
    if (after.kind == DeclarationKind::enumerator) {
      invalidate(after.owner);
      return raise(Level::swap, Weight::direct, "the value of " + after.name + " changed");
    }
    invalidate(id);
    Weight weight = after.implicit ? Weight::derived : Weight::direct;
    if (auto field = first_missing(after.fields, before.fields)) {
      raise(Level::swap, weight, after.name + " gained the field " + *field);
    } else if (auto lost = first_missing(before.fields, after.fields)) {
      raise(Level::swap, weight, after.name + " lost the field " + *lost);
    } else {
      raise(Level::swap, std::min(weight, Weight::named),
            "the layout or vtable of " + after.name + " changed");
    }
  }

  /// Whether the world has objects of the type, or of one that leads to it.
  bool is_reflected(DeclarationId type) const {
    return running_.schema && std::ranges::any_of(could_hold(running_, {type}), [&](DeclarationId holder) {
             auto known = running_.declarations.find(holder);
             return known != running_.declarations.end() &&
                    running_.schema->types.contains(known->second.name);
           });
  }

  /// A linker name omits the return type, so a stored pointer would call the new code as the old type.
  void find_retyped_pointers() {
    if (retyped_functions_.empty()) return;
    for (const auto& [user_id, user] : running_.symbols) {
      for (const SymbolId id : user.symbol.addresses) {
        const Symbol* target = running_.find(id);
        if (target && retyped_functions_.contains(target->declaration))
          found_.retyped_functions.push_back(target->name);
      }
    }
  }

  /// Catches what no declaration of the project shows, such as a library's struct that a macro resizes.
  void layout(const heap::ObjectType& type) {
    const auto before = running_.layouts.find(type.id);
    if (before == running_.layouts.end() || heap::same_bytes(*before->second, type)) return;
    found_.layout_changed = true;
    raise(Level::swap, type.is_standard ? Weight::vague : Weight::derived,
          "the layout of " + type.name + " changed");
  }

  void find_renames() {
    found_.renamed_types = find_renamed_types(running_, difference_);
    const auto type_of = [&](DeclarationId lambda) {
      const auto change =
          std::ranges::lower_bound(difference_.declarations, lambda, {}, &DeclarationChange::id);
      return change->before ? change->before->object_type : change->after->object_type;
    };
    for (const auto& [before, after] : lambdas_.edited()) {
      const heap::TypeId now = type_of(after);
      const bool is_described = std::ranges::count(difference_.types, now, &heap::ObjectType::id) != 0 ||
                                running_.layouts.contains(now);
      if (is_described && running_.layouts.contains(type_of(before)))
        found_.renamed_types.emplace_back(type_of(before), now);
    }
  }

  /// A suspended coroutine resumes in its old code. True if that code uses something whose type has changed.
  bool strands_a_coroutine() const {
    std::set<DeclarationId> redeclared;
    for (const DeclarationChange& change : difference_.declarations) {
      if (change.before && (!change.after || change.before->shape != change.after->shape ||
                            change.before->construction != change.after->construction))
        redeclared.insert(change.id);
    }
    std::set<SymbolId> retyped;
    for (const auto& [id, before, after] : difference_.symbols) {
      if (!before) continue;
      const bool other_type = before->symbol.variable && after.symbol && after.symbol->variable &&
                              before->symbol.variable->layout != after.symbol->variable->layout;
      if (other_type || redeclared.contains(before->symbol.declaration)) retyped.insert(id);
    }
    return std::ranges::any_of(difference_.symbols, [&](const SymbolChange& change) {
      return change.before && change.before->symbol.role == SymbolRole::coroutine_resume &&
             std::ranges::any_of(change.before->symbol.uses,
                                 [&](SymbolId used) { return retyped.contains(used); });
    });
  }

  /// Editing a lambda renames its statics, which is not an addition.
  bool replaces_a_static(const Symbol& added) const {
    return std::ranges::any_of(difference_.symbols, [&](const SymbolChange& change) {
      const Symbol* gone = change.before && !change.after.symbol ? &change.before->symbol : nullptr;
      return gone && gone->variable && gone->variable->name == added.variable->name;
    });
  }

  void symbol(const SymbolChange& change) {
    const Symbol* before = change.before ? &change.before->symbol : nullptr;
    const Symbol* after = change.after.symbol;
    if (!after) {
      if (before->strong && before->kind == SymbolKind::function) {
        raise(Level::swap, Weight::derived, "the definition of " + abridged(before->name) + " was removed");
      }
      return;
    }
    const bool is_variable = is_users_variable(*after);
    const bool edited = !after->depends.empty() && difference_.edits.contains(after->depends.front());
    found_.code_changed |= before && before->hash != after->hash;
    if (!before) {
      if (is_variable && !after->owners.empty() && !replaces_a_static(*after))
        raise(Level::additions, Weight::named, after->variable->name + " was added");
      if (after->strong) raise(Level::additions, Weight::derived, abridged(after->name) + " was added");
    } else if (is_variable && before->variable && before->variable->type != after->variable->type) {
      raise(Level::swap, Weight::derived, "the type of " + after->variable->name + " changed");
    } else if (is_variable && before->variable &&
               before->variable->initial_value != after->variable->initial_value) {
      raise(Level::bodies, edited ? Weight::direct : Weight::named,
            "the initializer of " + after->variable->name + " changed");
    } else if (before->hash != after->hash && found_.level == Level::bodies) {
      Weight weight = after->declaration == DeclarationId::none ? Weight::derived
                      : edited                                  ? Weight::direct
                                                                : Weight::named;
      if (weight <= weight_) return;  // Avoids demangling a name that will not be reported.
      const bool is_retyped =
          after->variable && before->variable && before->variable->type != after->variable->type;
      const char* aspect = is_retyped ? "the type of " : after->variable ? "the value of " : "the body of ";
      raise(Level::bodies, weight, aspect + abridged(after->name) + " changed");
    }
  }

  void reflection(const Schema& before, const Schema& after) {
    raise(Level::swap, Weight::vague, "the order of the marked functions changed");
    for (const auto& [name, type] : after.types) {
      auto known = before.types.find(name);
      if (known == before.types.end()) {
        if (type.role != TypeRole::plain)
          raise(Level::swap, Weight::named, name + " was added, and is reflected");
      } else if (known->second != type) {
        raise(Level::swap, Weight::derived, "what is reflected of " + name + " changed");
      }
    }
    for (const auto& [name, type] : before.types) {
      if (type.role != TypeRole::plain && !after.types.contains(name))
        raise(Level::swap, Weight::derived, name + " is no longer reflected");
    }
    for (const schema::Function& function : after.functions) {
      auto known = std::ranges::find(before.functions, function.symbol, &schema::Function::symbol);
      if (known == before.functions.end()) {
        raise(Level::swap, Weight::named, function.name + " was added, and is reflected");
      } else if (*known != function) {
        raise(Level::swap, Weight::derived, "what is reflected of " + function.name + " changed");
      }
    }
    for (const schema::Function& function : before.functions) {
      if (std::ranges::find(after.functions, function.symbol, &schema::Function::symbol) ==
          after.functions.end()) {
        raise(Level::swap, Weight::derived, function.name + " is no longer reflected");
      }
    }
  }

  const Difference& difference_;
  const Running& running_;
  StoredLambdas lambdas_;
  Classification found_;
  std::set<DeclarationId> retyped_functions_;
  Weight weight_ = Weight::none;
};

}  // namespace

Classification classify(const Difference& difference, const Running& running) {
  return Classifier(difference, running).run();
}

}  // namespace ara::server
