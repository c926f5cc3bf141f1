// Spawns, despawns, additions and removals that can be seen already but have not yet moved any storage.
#pragma once

#include <memory_resource>
#include <vector>

#include "runtime/engine/ecs/store.hpp"

namespace ara {

struct EntityEdit {
  struct Change {
    ComponentType* type;
    void* cell;  // What was added; null for the removal of something that its table has.
  };

  Entity entity;
  bool despawned = false;
  std::pmr::vector<Change> changes;

  const Change* change_of(const ComponentType& type) const;
};

/// Every structural change to a running world goes through here: outside an `each` it is simply applied at
/// once.
class CommandBuffer {
 public:
  explicit CommandBuffer(Store& store) : store_(store) {}

  /// While it is closed no entity is alive, and none can be made.
  void set_closed(bool closed) { closed_ = closed; }

  bool alive(Entity entity) const;
  /// Null if the entity is not alive or has none.
  void* cell(Entity entity, const ComponentType& type) const;
  std::vector<ComponentType*> types_of(Entity entity) const;

  Entity create();
  /// Raw memory for a component or an Attachment, in place of any that the living entity had.
  void* make_room(Entity entity, ComponentType& type);
  /// The entity must have one.
  void remove(Entity entity, ComponentType& type);
  /// The entity must be alive.
  void despawn(Entity entity);

  bool empty() const { return waiting_.empty() && ended_.empty(); }
  /// Moves storage. Values that have ended are set aside.
  void apply();
  /// Destroys one of those; false if there is none. A destructor may make new edits, or crash.
  bool destroy_one();

 private:
  EntityEdit& edit_of(Entity entity, Place& place);
  void apply(EntityEdit& edit);
  void set_aside(const ComponentType& type, void* cell);

  Store& store_;
  bool closed_ = false;
  std::vector<std::byte> first_block_ = std::vector<std::byte>(16384);
  std::pmr::monotonic_buffer_resource arena_{first_block_.data(), first_block_.size()};
  std::vector<EntityEdit*> waiting_;                    // In the arena, as are their cells.
  std::vector<std::pair<const Layout*, void*>> ended_;  // Components, in the arena.
  std::vector<ComponentType*> target_types_;            // Kept for its capacity.
};

}  // namespace ara
