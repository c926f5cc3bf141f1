// An object that is attached to one entity and called every tick.
#pragma once

#include <ara/entity.hpp>
#include <ara/time.hpp>

namespace ara {

class World;

/// Fields marked ARA_PROPERTY survive every reload. The others are reset whenever the object is re-created.
class Behaviour {
 public:
  Behaviour() = default;
  Behaviour(const Behaviour&) = delete;
  Behaviour& operator=(const Behaviour&) = delete;
  virtual ~Behaviour() = default;

  /// Called once, before the first on_tick.
  virtual void on_spawn() {}
  /// Called instead of on_spawn when an L3 or L4 reload, or a restore, re-creates the object.
  virtual void on_reload() {}
  /// Called every tick, after the systems.
  virtual void on_tick(const Time& /*time*/) {}
  /// Called when the entity is despawned or the behaviour detached, if on_spawn has run. The entity still has
  /// its components.
  virtual void on_despawn() {}

  /// entity() and world() are not yet valid in the constructor.
  Entity entity() const { return entity_; }
  World& world() const { return *world_; }

 private:
  friend struct Attachment;

  World* world_ = nullptr;
  Entity entity_;
};

}  // namespace ara
