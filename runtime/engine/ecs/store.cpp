#include "runtime/engine/ecs/store.hpp"

#include <algorithm>

namespace ara {

Column* Table::column(const Kind& kind) {
  const auto found = std::ranges::find(kinds, &kind);
  return found == kinds.end() ? nullptr : &columns[found - kinds.begin()];
}

Kind* Store::find_kind(detail::TypeKey key) const {
  const auto found = kinds_by_key_.find(key);
  return found == kinds_by_key_.end() ? nullptr : found->second;
}

Kind& Store::kind_named(const std::string& name, TypeRole role) {
  Kind*& kind = kinds_by_name_[{name, role == TypeRole::resource}];
  if (!kind) kind = &kinds_.emplace_back(Kind{.index = kinds_.size(), .name = name, .role = role});
  return *kind;
}

void Store::index_kinds() {
  kinds_by_name_.clear();
  kinds_by_key_.clear();
  for (Kind& kind : kinds_) {
    kinds_by_name_[{kind.name, kind.is_resource()}] = &kind;
    if (kind.layout) kinds_by_key_[key_of(kind.name)] = &kind;
  }
}

Table& Store::table_of(const std::vector<Kind*>& sorted_kinds) {
  Table*& table = tables_by_kinds_[sorted_kinds];
  if (!table) {
    table = &tables_.emplace_back();
    table->kinds = sorted_kinds;
    for (const Kind* kind : sorted_kinds)
      table->columns.emplace_back(cell_for(kind->role, kind->layout.get()));
  }
  return *table;
}

std::vector<Slice> Store::slices(Kind& kind) {
  static constexpr Entity nobody;
  if (kind.is_resource()) return {{&kind.resource, {&nobody, 1}}};
  std::vector<Slice> slices;
  for (Table& table : tables_) {
    if (Column* column = table.column(kind)) slices.push_back({column, table.entities});
  }
  return slices;
}

std::size_t Store::count(Kind& kind) {
  if (kind.is_resource()) return kind.layout ? 1 : kind.dormant.entities().size();
  std::size_t total = 0;
  for (const Slice& slice : slices(kind)) total += slice.entities.size();
  return total;
}

Capture Store::capture(Kind& kind) {
  if (!kind.layout) return kind.dormant;
  Capture capture(kind.layout);
  for (const auto& [column, entities] : slices(kind)) {
    if (!kind.is_behaviour()) {
      capture.read(entities, column->at(0));
      continue;
    }
    for (std::size_t row = 0; row < entities.size(); ++row) {
      capture.read(entities.subspan(row, 1), object_in(kind.role, column->at(row)));
    }
  }
  return capture;
}

Place* Store::find(Entity entity) {
  const auto found = places_.find(entity);
  return found == places_.end() ? nullptr : &found->second;
}

void Store::close_gap(Table& table, std::size_t row) {
  for (Column& column : table.columns) column.close_gap(row);
  const Entity last = table.entities.back();
  table.entities.pop_back();
  if (row == table.entities.size()) return;
  table.entities[row] = last;
  places_.at(last).row = row;
}

void sort_kinds(std::vector<Kind*>& kinds) { std::ranges::sort(kinds, {}, &Kind::index); }

}  // namespace ara
