// One component, behaviour or resource type in one world, through all its layouts and names.
#pragma once

#include <ara/behaviour.hpp>
#include <string>

#include "runtime/data/value/capture.hpp"
#include "runtime/engine/ecs/column.hpp"

namespace ara {

/// A behaviour's cell. The object is on the heap, so `this` lasts as long as it does.
struct Attachment {
  enum class Stage : std::uint8_t { awaits_spawn, awaits_reload, running, leaving };

  void* object = nullptr;  // Null while its type is dormant, and once it is detached.
  Stage stage = Stage::awaits_spawn;

  /// Takes the object over, and tells it where it is.
  static Attachment bind(Object object, World& world, Entity entity, Stage stage);
  Behaviour& behaviour(const Layout& layout) const;
};

struct ComponentType {
  std::size_t index = 0;  // In the order in which the world met them.
  std::string name;
  TypeRole role = TypeRole::component;
  LayoutPtr layout;  // Null while it is dormant: its columns stay, with nothing in their cells.
  Capture dormant;
  Capture earlier;  // The values before its last change, for undo.
  Column resource;  // A resource's one value.

  bool is_resource() const { return role == TypeRole::resource; }
  bool is_behaviour() const { return role == TypeRole::behaviour; }
};

Cell cell_for(TypeRole role, const Layout* layout);

/// The component, resource or behaviour object that a cell stands for.
inline void* object_in(TypeRole role, void* cell) {
  return role == TypeRole::behaviour ? static_cast<Attachment*>(cell)->object : cell;
}

/// Runs the destructor of what a cell holds.
void destroy_cell(const Layout& layout, void* cell);

}  // namespace ara
