// The functions of <ara/world.hpp> and <ara/query.hpp> that modules link against.
#include <stdexcept>

#include "runtime/engine/ecs/live_world.hpp"

namespace ara {
namespace {

LiveWorld& live(World* world) { return *static_cast<LiveWorld*>(world); }
const LiveWorld& live(const World* world) { return *static_cast<const LiveWorld*>(world); }

Kind& entity_kind(const World* world, detail::TypeId type) {
  return live(world).kind_of(type, {TypeRole::component, TypeRole::behaviour});
}

}  // namespace

World::Change::Change(World& world) : world_(&world) { live(world_).begin_change(); }
World::Change::~Change() { live(world_).end_change(); }

Entity World::create() { return live(this).create_entity(); }
void World::despawn(Entity entity) { live(this).erase(entity); }
bool World::alive(Entity entity) const { return live(this).edits().alive(entity); }
void World::quit() { live(this).quit_requested = true; }

void* World::make_room(Entity entity, detail::TypeId type) {
  return live(this).room_for(entity, live(this).kind_of(type, {TypeRole::component}));
}

void* World::make_behaviour(Entity entity, detail::TypeId type) {
  Kind& kind = live(this).kind_of(type, {TypeRole::behaviour});
  if (void* existing = live(this).object_of(entity, kind)) return existing;
  Object object(*kind.layout);
  if (!alive(entity)) {
    throw std::logic_error("cannot attach " + kind.name + ": entity " + std::to_string(entity.id) +
                           " is not alive");
  }
  void* address = object.get();
  live(this).insert(entity, {&object, 1});
  return address;
}

void World::take_away(Entity entity, detail::TypeId type) {
  live(this).erase(entity, entity_kind(this, type));
}

void* World::find(Entity entity, detail::TypeId type) const {
  return live(this).object_of(entity, entity_kind(this, type));
}

void* World::find_resource(detail::TypeId type) const { return live(this).resource_of(type); }

detail::Selection World::select(const detail::Term* terms, std::size_t count) {
  return live(this).selection_of({terms, count});
}

namespace detail {

std::size_t Selection::count() const { return live(world).match(filter).count(); }

Iteration::Iteration(const Selection& selection)
    : world_(selection.world), level_(live(world_).begin_each(selection.filter)) {}

Iteration::~Iteration() { live(world_).end_each(level_); }

const Run* Iteration::next(std::size_t visited) { return live(world_).cursor(level_).next(visited); }

}  // namespace detail
}  // namespace ara
