#include "compiler_server/pipeline/plan/moved_types.hpp"

#include <algorithm>

#include "runtime/data/migration/plan.hpp"

namespace ara::server {
namespace {

void add_with_bases(const Running& running, DeclarationId type, std::set<DeclarationId>& pointers) {
  pointers.insert(pointer_to(type));
  if (auto known = running.declarations.find(type); known != running.declarations.end()) {
    for (DeclarationId base : known->second.bases) add_with_bases(running, base, pointers);
  }
}

}  // namespace

std::set<DeclarationId> pointers_left_dangling(const Running& running, const Schema& next,
                                               const std::vector<ModuleChange>& modules) {
  if (!running.schema) return {};
  const Layouts after(next.types);
  std::set<std::string> moved;
  for (const LayoutPtr& before : Layouts(running.schema->types).with_role()) {
    const bool swaps = std::ranges::count(modules, before->module, &ModuleChange::name) > 0;
    if (!next.types.contains(before->name) || !can_stay_in_place(*before, *after.at(before->name), swaps))
      moved.insert(before->name);
  }
  std::set<DeclarationId> pointers;
  for (DeclarationId id : running.types) {
    const Declaration& declaration = running.declarations.at(id);
    if (declaration.kind == DeclarationKind::type && moved.contains(declaration.name))
      add_with_bases(running, id, pointers);
  }
  return pointers;
}

}  // namespace ara::server
