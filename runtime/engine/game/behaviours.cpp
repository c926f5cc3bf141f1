#include "runtime/engine/game/behaviours.hpp"

#include <utility>

namespace ara {

using Stage = Attachment::Stage;

Behaviours::Behaviours(LiveWorld& world, Caller& caller, const Time& time)
    : world_(world), caller_(caller), time_(time) {
  world.dismiss = [this](const Kind& kind, Behaviour& behaviour) {
    guarded(kind, [&] { behaviour.on_despawn(); });
  };
}

void Behaviours::tick(const Layout& type) {
  for_each(type, [&](Entity entity, const Kind& kind) {
    Attachment* attachment = attachment_of(entity, kind);
    if (attachment && attachment->stage != Stage::running) {
      greet(*attachment, kind);
      attachment = attachment_of(entity, kind);  // It may have moved, or gone.
    }
    if (attachment && attachment->stage == Stage::running) attachment->behaviour(type).on_tick(time_);
  });
}

void Behaviours::reload(const Layout& type) {
  for_each(type, [&](Entity entity, const Kind& kind) {
    Attachment* attachment = attachment_of(entity, kind);
    if (attachment && attachment->stage == Stage::awaits_reload) greet(*attachment, kind);
  });
}

void Behaviours::for_each(const Layout& type, const std::function<void(Entity, const Kind&)>& visit) {
  Kind& kind = *world_.store().find_kind(key_of(type.name));
  std::vector<Entity> entities;  // A copy, because storage may move in every call.
  for (const Slice& slice : world_.store().slices(kind)) {
    entities.insert(entities.end(), slice.entities.begin(), slice.entities.end());
  }
  if (entities.empty()) return;
  guarded(kind, [&] {
    for (const Entity entity : entities) {
      if (caller_.is_disabled(kind.name)) return;  // By another object's on_despawn.
      world_.begin_callback();
      visit(entity, kind);
      world_.end_callback();
    }
  });
}

Attachment* Behaviours::attachment_of(Entity entity, const Kind& kind) const {
  return static_cast<Attachment*>(world_.edits().cell(entity, kind));
}

void Behaviours::greet(Attachment& attachment, const Kind& kind) {
  Behaviour& behaviour = attachment.behaviour(*kind.layout);
  // Before the call, so that one that faults is not made again.
  if (std::exchange(attachment.stage, Stage::running) == Stage::awaits_spawn) {
    behaviour.on_spawn();
  } else {
    behaviour.on_reload();
  }
}

void Behaviours::guarded(const Kind& kind, const std::function<void()>& work) {
  if (!caller_.is_disabled(kind.name) && caller_.run(kind.name, work)) caller_.disable(kind.name, kind.name);
}

}  // namespace ara
