#include "runtime/engine/ecs/component_type.hpp"

#include <utility>

namespace ara {

Attachment Attachment::bind(Object object, World& world, Entity entity, Stage stage) {
  const Attachment attachment{object.release(), stage};
  Behaviour& behaviour = attachment.behaviour(object.layout());
  behaviour.world_ = &world;
  behaviour.entity_ = entity;
  return attachment;
}

Behaviour& Attachment::behaviour(const Layout& layout) const {
  return *reinterpret_cast<Behaviour*>(static_cast<char*>(object) + layout.behaviour_offset);
}

Cell cell_for(TypeRole role, const Layout* layout) {
  if (role == TypeRole::behaviour) return {sizeof(Attachment), alignof(Attachment)};
  return layout ? Cell{layout->size, layout->alignment, layout->relocate} : Cell{};
}

void destroy_cell(const Layout& layout, void* cell) {
  if (layout.role == TypeRole::behaviour) {
    const Object ended(layout, std::exchange(static_cast<Attachment*>(cell)->object, nullptr));
  } else {
    destroy_at(layout, cell);
  }
}

}  // namespace ara
