#include "runtime/engine/ecs/edits.hpp"

#include <algorithm>
#include <stdexcept>

namespace ara {
namespace {

/// Stops a runaway loop before it takes all memory.
constexpr std::size_t most_entities = 10'000'000;

void* stored_cell(const Place& place, const Kind& kind) {
  const Column* column = place.table ? place.table->column(kind) : nullptr;
  return column ? column->at(place.row) : nullptr;
}

void list_kinds(const Place& place, std::vector<Kind*>& kinds) {
  kinds.clear();
  if (place.table) kinds = place.table->kinds;
  if (!place.edit) return;
  for (const auto& [kind, cell] : place.edit->changes) {
    if (cell) {
      kinds.push_back(kind);
    } else {
      std::erase(kinds, kind);
    }
  }
  sort_kinds(kinds);
}

void forget_change(EntityEdit& edit, const Kind& kind) {
  std::erase_if(edit.changes, [&](const EntityEdit::Change& change) { return change.kind == &kind; });
}

}  // namespace

const EntityEdit::Change* EntityEdit::change_of(const Kind& kind) const {
  const auto found = std::ranges::find(changes, &kind, &Change::kind);
  return found == changes.end() ? nullptr : &*found;
}

bool Edits::alive(Entity entity) const {
  const Place* place = store_.find(entity);
  return !closed_ && place && !(place->edit && place->edit->despawned);
}

void* Edits::cell(Entity entity, const Kind& kind) const {
  const Place* place = store_.find(entity);
  if (closed_ || !place) return nullptr;
  if (place->edit) {
    if (place->edit->despawned) return nullptr;
    if (const EntityEdit::Change* change = place->edit->change_of(kind)) return change->cell;
  }
  return stored_cell(*place, kind);
}

std::vector<Kind*> Edits::kinds_of(Entity entity) const {
  std::vector<Kind*> kinds;
  if (alive(entity)) list_kinds(*store_.find(entity), kinds);
  return kinds;
}

Entity Edits::create() {
  if (closed_) throw std::logic_error("cannot spawn while the world is being replaced");
  if (store_.population() >= most_entities) {
    throw std::length_error("a world can hold at most " + std::to_string(most_entities) + " entities");
  }
  const Entity entity{store_.next_id++};
  edit_of(entity, store_.add(entity));
  return entity;
}

void* Edits::make_room(Entity entity, Kind& kind) {
  Place& place = *store_.find(entity);
  void* room = stored_cell(place, kind);
  if (const EntityEdit::Change* change = place.edit ? place.edit->change_of(kind) : nullptr) {
    if (change->cell) {
      room = change->cell;
    } else {
      forget_change(*place.edit, kind);
    }
  }
  if (room) {
    destroy_cell(*kind.layout, room);
    return room;
  }
  const Cell cell = cell_for(kind.role, kind.layout.get());
  room = arena_.allocate(cell.size, cell.alignment);
  edit_of(entity, place).changes.push_back({&kind, room});
  return room;
}

void Edits::remove(Entity entity, Kind& kind) {
  EntityEdit& edit = edit_of(entity, *store_.find(entity));
  if (const EntityEdit::Change* added = edit.change_of(kind)) {
    if (!kind.is_behaviour()) ended_.emplace_back(kind.layout.get(), added->cell);
    forget_change(edit, kind);
  } else {
    edit.changes.push_back({&kind, nullptr});
  }
}

void Edits::despawn(Entity entity) { edit_of(entity, *store_.find(entity)).despawned = true; }

EntityEdit& Edits::edit_of(Entity entity, Place& place) {
  if (place.edit) return *place.edit;
  place.edit = ::new (arena_.allocate(sizeof(EntityEdit), alignof(EntityEdit)))
      EntityEdit{entity, false, std::pmr::vector<EntityEdit::Change>(&arena_)};
  waiting_.push_back(place.edit);
  return *place.edit;
}

void Edits::apply() {
  for (EntityEdit* edit : waiting_) apply(*edit);
  waiting_.clear();
}

void Edits::apply(EntityEdit& edit) {
  Place& place = *store_.find(edit.entity);
  list_kinds(place, target_kinds_);
  place.edit = nullptr;
  Table* source = place.table;
  Table* target = edit.despawned ? nullptr : &store_.table_of(target_kinds_);
  if (source) source->edited.clear();
  if (source && source == target) return;

  const auto carry = [&](const Kind& kind, void* cell) {
    if (Column* column = target ? target->column(kind) : nullptr) {
      column->cell().move(column->push(), cell);
    } else {
      set_aside(kind, cell);
    }
  };
  for (const auto& [kind, cell] : edit.changes) {
    if (cell) carry(*kind, cell);
  }
  if (source) {
    for (std::size_t i = 0; i < source->kinds.size(); ++i)
      carry(*source->kinds[i], source->columns[i].at(place.row));
    store_.close_gap(*source, place.row);
  }
  if (!target) return store_.forget(edit.entity);
  place = {target, target->entities.size()};
  target->entities.push_back(edit.entity);
}

void Edits::set_aside(const Kind& kind, void* cell) {
  // A behaviour's object was taken out of its cell when it was detached.
  if (!kind.layout || kind.is_behaviour() || !kind.layout->destroy) return;
  const Cell shape = cell_for(kind.role, kind.layout.get());
  void* aside = arena_.allocate(shape.size, shape.alignment);
  shape.move(aside, cell);
  ended_.emplace_back(kind.layout.get(), aside);
}

bool Edits::destroy_one() {
  if (ended_.empty()) {
    if (waiting_.empty()) arena_.release();
    return false;
  }
  const auto [layout, object] = ended_.back();
  ended_.pop_back();
  destroy_at(*layout, object);
  return true;
}

}  // namespace ara
