// An object that is attached to one entity and called every tick.
#pragma once

#include <ara/entity.hpp>
#include <ara/time.hpp>

namespace ara {

class World;

/// Fields marked ARA_PROPERTY survive every reload. The others start again whenever the object is re-created.
class Behaviour {
 public:
  Behaviour() = default;
  Behaviour(const Behaviour&) = delete;
  Behaviour& operator=(const Behaviour&) = delete;
  virtual ~Behaviour() = default;

  /// Once, before the first on_tick.
  virtual void on_spawn() {}
  /// Instead of on_spawn, on the object that an L3, an L4 or a restore re-creates.
  virtual void on_reload() {}
  /// After the systems.
  virtual void on_tick(const Time& /*time*/) {}
  /// When the entity is despawned or the behaviour detached, if on_spawn has run. The components are still
  /// there.
  virtual void on_despawn() {}

  /// These two are not yet set in the constructor.
  Entity entity() const { return entity_; }
  World& world() const { return *world_; }

 private:
  friend struct Attachment;

  World* world_ = nullptr;
  Entity entity_;
};

}  // namespace ara
