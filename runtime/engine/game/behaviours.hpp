// The life of behaviour objects: on_spawn or on_reload, on_tick, on_despawn. A fault disables the whole type.
#pragma once

#include "runtime/engine/game/caller.hpp"

namespace ara {

class Behaviours {
 public:
  Behaviours(LiveWorld& world, Caller& caller, const Time& time);

  /// Those that are attached meanwhile may have to wait for the next tick.
  void tick(const Layout& type);
  /// Calls on_reload on those that have been re-created.
  void reload(const Layout& type);

 private:
  void for_each(const Layout& type, const std::function<void(Entity, const Kind&)>& visit);
  Attachment* attachment_of(Entity entity, const Kind& kind) const;
  void greet(Attachment& attachment, const Kind& kind);
  void guarded(const Kind& kind, const std::function<void()>& work);

  LiveWorld& world_;
  Caller& caller_;
  const Time& time_;
};

}  // namespace ara
