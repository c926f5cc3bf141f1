// Calls the behaviours' callbacks: on_spawn or on_reload, on_tick, and on_despawn. A fault in one object
// disables its whole type.
#pragma once

#include "runtime/engine/game/caller.hpp"

namespace ara {

class Behaviours {
 public:
  Behaviours(LiveWorld& world, Caller& caller, const Time& time);

  /// Ticks every behaviour of this type. One that is attached during the call may not run until the next
  /// tick.
  void tick(const Layout& layout);
  /// Calls on_reload on the behaviours of this type that were re-created.
  void reload(const Layout& layout);

 private:
  void for_each(const Layout& layout, const std::function<void(Entity, const ComponentType&)>& visit);
  Attachment* attachment_of(Entity entity, const ComponentType& type) const;
  void run_on_spawn_or_reload(Attachment& attachment, const ComponentType& type);
  void guarded(const ComponentType& type, const std::function<void()>& work);

  LiveWorld& world_;
  Caller& caller_;
  const Time& time_;
};

}  // namespace ara
