// Where a world's values lie: one table for each set of components that some entity has had.
#pragma once

#include <ara/entity.hpp>
#include <deque>
#include <map>
#include <span>
#include <unordered_map>
#include <vector>

#include "runtime/engine/ecs/kind.hpp"

namespace ara {

struct Table {
  std::vector<Kind*> kinds;  // By Kind::index.
  std::vector<Column> columns;
  std::vector<Entity> entities;
  std::vector<bool> edited;  // By row: whether a change to it is waiting. Empty if there is none.

  Column* column(const Kind& kind);
};

struct EntityEdit;

struct Place {
  Table* table = nullptr;  // Null for an entity that has been spawned and not yet stored.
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
  Kind* find_kind(detail::TypeKey key) const;
  /// A new kind starts dormant.
  Kind& kind_named(const std::string& name, TypeRole role);
  std::deque<Kind>& kinds() { return kinds_; }
  /// After kinds have changed their names or layouts.
  void index_kinds();

  Table& table_of(const std::vector<Kind*>& sorted_kinds);
  std::deque<Table>& tables() { return tables_; }
  /// In iteration order.
  std::vector<Slice> slices(Kind& kind);
  std::size_t count(Kind& kind);
  /// Runs module code, unless the kind is flat or dormant.
  Capture capture(Kind& kind);

  std::size_t population() const { return places_.size(); }
  Place* find(Entity entity);
  Place& add(Entity entity) { return places_[entity]; }
  void forget(Entity entity) { places_.erase(entity); }
  /// Takes a row out, after its values have been moved away or ended.
  void close_gap(Table& table, std::size_t row);

 private:
  std::deque<Kind> kinds_;
  std::map<std::pair<std::string, bool>, Kind*> kinds_by_name_;  // The flag is set for a resource.
  std::unordered_map<detail::TypeKey, Kind*> kinds_by_key_;
  std::deque<Table> tables_;
  std::map<std::vector<Kind*>, Table*> tables_by_kinds_;
  std::unordered_map<Entity, Place> places_;
};

void sort_kinds(std::vector<Kind*>& kinds);

}  // namespace ara
