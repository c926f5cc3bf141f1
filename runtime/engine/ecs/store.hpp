// Where a world's values lie: one table for each set of components that some entity has had.
#pragma once

#include <ara/entity.hpp>
#include <deque>
#include <map>
#include <span>
#include <unordered_map>
#include <vector>

#include "runtime/engine/ecs/component_type.hpp"

namespace ara {

struct Archetype {
  std::vector<ComponentType*> types;  // By ComponentType::index.
  std::vector<Column> columns;
  std::vector<Entity> entities;
  std::vector<bool> edited;  // By row: whether a change to it is waiting. Empty if there is none.

  Column* column(const ComponentType& type);
};

struct EntityEdit;

struct Place {
  Archetype* archetype = nullptr;  // Null for an entity that has been spawned and not yet stored.
  std::size_t row = 0;
  EntityEdit* edit = nullptr;
};

/// Some of a kind's values, with their entities.
struct Slice {
  Column* column;
  std::span<const Entity> entities;
};

/// Tables stay in the order in which they were made and are never removed, so iteration order depends only
/// on what the game has done. Its owner destroys the values: see Column.
class Store {
 public:
  std::uint64_t next_id = 1;

  /// Null if it is unknown or dormant.
  ComponentType* find_type(detail::TypeKey key) const;
  /// A new kind starts dormant.
  ComponentType& type_named(const std::string& name, TypeRole role);
  std::deque<ComponentType>& types() { return types_; }
  /// After kinds have changed their names or layouts.
  void index_types();

  Archetype& archetype_of(const std::vector<ComponentType*>& sorted_types);
  std::deque<Archetype>& archetypes() { return archetypes_; }
  /// In iteration order.
  std::vector<Slice> slices(ComponentType& type);
  std::size_t count(ComponentType& type);
  /// Runs module code, unless the kind is flat or dormant.
  Capture capture(ComponentType& type);

  std::size_t population() const { return places_.size(); }
  Place* find(Entity entity);
  Place& add(Entity entity) { return places_[entity]; }
  void forget(Entity entity) { places_.erase(entity); }
  /// Takes a row out, after its values have been moved away or ended.
  void close_gap(Archetype& archetype, std::size_t row);

 private:
  std::deque<ComponentType> types_;
  std::map<std::pair<std::string, bool>, ComponentType*> types_by_name_;  // The flag is set for a resource.
  std::unordered_map<detail::TypeKey, ComponentType*> types_by_key_;
  std::deque<Archetype> archetypes_;
  std::map<std::vector<ComponentType*>, Archetype*> archetypes_by_types_;
  std::unordered_map<Entity, Place> places_;
};

void sort_types(std::vector<ComponentType*>& types);

}  // namespace ara
