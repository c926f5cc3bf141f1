#include "runtime/engine/ecs/store.hpp"

#include <algorithm>

namespace ara {

Column* Archetype::column(const ComponentType& type) {
  const auto found = std::ranges::find(types, &type);
  return found == types.end() ? nullptr : &columns[found - types.begin()];
}

ComponentType* Store::find_type(detail::TypeKey key) const {
  const auto found = types_by_key_.find(key);
  return found == types_by_key_.end() ? nullptr : found->second;
}

ComponentType& Store::type_named(const std::string& name, TypeRole role) {
  ComponentType*& type = types_by_name_[{name, role == TypeRole::resource}];
  if (!type) type = &types_.emplace_back(ComponentType{.index = types_.size(), .name = name, .role = role});
  return *type;
}

void Store::index_types() {
  types_by_name_.clear();
  types_by_key_.clear();
  for (ComponentType& type : types_) {
    types_by_name_[{type.name, type.is_resource()}] = &type;
    if (type.layout) types_by_key_[key_of(type.name)] = &type;
  }
}

Archetype& Store::archetype_of(const std::vector<ComponentType*>& sorted_types) {
  Archetype*& archetype = archetypes_by_types_[sorted_types];
  if (!archetype) {
    archetype = &archetypes_.emplace_back();
    archetype->types = sorted_types;
    for (const ComponentType* type : sorted_types)
      archetype->columns.emplace_back(cell_for(type->role, type->layout.get()));
  }
  return *archetype;
}

std::vector<Slice> Store::slices(ComponentType& type) {
  static constexpr Entity nobody;
  if (type.is_resource()) return {{&type.resource, {&nobody, 1}}};
  std::vector<Slice> slices;
  for (Archetype& archetype : archetypes_) {
    if (Column* column = archetype.column(type)) slices.push_back({column, archetype.entities});
  }
  return slices;
}

std::size_t Store::count(ComponentType& type) {
  if (type.is_resource()) return type.layout ? 1 : type.dormant.entities().size();
  std::size_t total = 0;
  for (const Slice& slice : slices(type)) total += slice.entities.size();
  return total;
}

Capture Store::capture(ComponentType& type) {
  if (!type.layout) return type.dormant;
  Capture capture(type.layout);
  for (const auto& [column, entities] : slices(type)) {
    if (!type.is_behaviour()) {
      capture.read(entities, column->at(0));
      continue;
    }
    for (std::size_t row = 0; row < entities.size(); ++row) {
      capture.read(entities.subspan(row, 1), object_in(type.role, column->at(row)));
    }
  }
  return capture;
}

Place* Store::find(Entity entity) {
  const auto found = places_.find(entity);
  return found == places_.end() ? nullptr : &found->second;
}

void Store::close_gap(Archetype& archetype, std::size_t row) {
  for (Column& column : archetype.columns) column.close_gap(row);
  const Entity last = archetype.entities.back();
  archetype.entities.pop_back();
  if (row == archetype.entities.size()) return;
  archetype.entities[row] = last;
  places_.at(last).row = row;
}

void sort_types(std::vector<ComponentType*>& types) { std::ranges::sort(types, {}, &ComponentType::index); }

}  // namespace ara
