#include "runtime/engine/scene/snapshot.hpp"

namespace ara {
namespace {

std::set<Entity> awaiting_spawn(Store& store, Kind& kind) {
  std::set<Entity> entities;
  if (!kind.is_behaviour()) return entities;
  for (const auto& [column, ids] : store.slices(kind)) {
    for (std::size_t row = 0; row < ids.size(); ++row) {
      if (static_cast<Attachment*>(column->at(row))->stage == Attachment::Stage::awaits_spawn)
        entities.insert(ids[row]);
    }
  }
  return entities;
}

void add_row(Store& store, Table& table, Entity entity, const SavedWorld& saved) {
  store.add(entity) = {&table, table.entities.size()};
  table.entities.push_back(entity);
  for (std::size_t i = 0; i < table.kinds.size(); ++i) {
    void* cell = table.columns[i].push();
    if (!table.kinds[i]->is_behaviour()) continue;
    const bool waits = saved.kinds[table.kinds[i]->index].awaiting_spawn.contains(entity);
    ::new (cell)
        Attachment{nullptr, waits ? Attachment::Stage::awaits_spawn : Attachment::Stage::awaits_reload};
  }
}

}  // namespace

SavedWorld save_world(Store& store, const History& history) {
  SavedWorld saved{history, store.next_id};
  for (Kind& kind : store.kinds()) {
    saved.kinds.push_back({kind.name, kind.role, store.capture(kind), awaiting_spawn(store, kind)});
  }
  for (const Table& table : store.tables()) {
    SavedWorld::SavedTable& copy = saved.tables.emplace_back();
    for (const Kind* kind : table.kinds) copy.kinds.push_back(kind->index);
    copy.entities = table.entities;
  }
  return saved;
}

std::unique_ptr<Store> load_world(SavedWorld saved) {
  auto store = std::make_unique<Store>();
  store->next_id = saved.next_id;
  for (SavedWorld::SavedKind& kind : saved.kinds)
    store->kind_named(kind.name, kind.role).dormant = std::move(kind.values);
  for (const auto& [positions, entities] : saved.tables) {
    std::vector<Kind*> kinds;
    for (const std::size_t position : positions) kinds.push_back(&store->kinds()[position]);
    sort_kinds(kinds);
    Table& table = store->table_of(kinds);
    for (const Entity entity : entities) add_row(*store, table, entity, saved);
  }
  return store;
}

}  // namespace ara
