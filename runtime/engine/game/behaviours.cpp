#include "runtime/engine/game/behaviours.hpp"

#include <utility>

namespace ara {

using Stage = Attachment::Stage;

Behaviours::Behaviours(LiveWorld& world, Caller& caller, const Time& time)
    : world_(world), caller_(caller), time_(time) {
  world.call_on_despawn = [this](const ComponentType& type, Behaviour& behaviour) {
    guarded(type, [&] { behaviour.on_despawn(); });
  };
}

void Behaviours::tick(const Layout& layout) {
  for_each(layout, [&](Entity entity, const ComponentType& type) {
    Attachment* attachment = attachment_of(entity, type);
    if (attachment && attachment->stage != Stage::running) {
      run_on_spawn_or_reload(*attachment, type);
      attachment = attachment_of(entity, type);  // The callback may have moved or detached it.
    }
    if (attachment && attachment->stage == Stage::running) attachment->behaviour(layout).on_tick(time_);
  });
}

void Behaviours::reload(const Layout& layout) {
  for_each(layout, [&](Entity entity, const ComponentType& type) {
    Attachment* attachment = attachment_of(entity, type);
    if (attachment && attachment->stage == Stage::awaits_reload) run_on_spawn_or_reload(*attachment, type);
  });
}

void Behaviours::for_each(const Layout& layout,
                          const std::function<void(Entity, const ComponentType&)>& visit) {
  ComponentType& type = *world_.store().find_type(key_of(layout.name));
  std::vector<Entity> entities;  // A copy, because storage may move in every call.
  for (const Slice& slice : world_.store().slices(type)) {
    entities.insert(entities.end(), slice.entities.begin(), slice.entities.end());
  }
  if (entities.empty()) return;
  guarded(type, [&] {
    for (const Entity entity : entities) {
      if (caller_.is_disabled(type.name)) return;  // Another object's on_despawn may have faulted.
      world_.begin_callback();
      visit(entity, type);
      world_.end_callback();
    }
  });
}

Attachment* Behaviours::attachment_of(Entity entity, const ComponentType& type) const {
  return static_cast<Attachment*>(world_.commands().cell(entity, type));
}

void Behaviours::run_on_spawn_or_reload(Attachment& attachment, const ComponentType& type) {
  Behaviour& behaviour = attachment.behaviour(*type.layout);
  // Set the stage before the call, so that a callback that faults is not called again.
  if (std::exchange(attachment.stage, Stage::running) == Stage::awaits_spawn) {
    behaviour.on_spawn();
  } else {
    behaviour.on_reload();
  }
}

void Behaviours::guarded(const ComponentType& type, const std::function<void()>& work) {
  if (!caller_.is_disabled(type.name) && caller_.run(type.name, work)) caller_.disable(type.name, type.name);
}

}  // namespace ara
