#include "runtime/data/value/object.hpp"

#include <cstring>
#include <new>

namespace ara {

void AlignedDelete::operator()(std::byte* memory) const {
  ::operator delete(memory, std::align_val_t{alignment});
}

AlignedBytes allocate_aligned(std::size_t size, std::size_t alignment) {
  return {static_cast<std::byte*>(::operator new(size, std::align_val_t{alignment})), {alignment}};
}

void construct_at(const Layout& layout, void* at) {
  // Zero the memory first, so that fields that the constructor leaves unset are the same in every run.
  std::memset(at, 0, layout.size);
  if (layout.construct) {
    layout.construct(at);
  } else if (layout.kind == TypeKind::string) {
    ::new (at) std::string();
  }
}

void destroy_at(const Layout& layout, void* at) {
  if (layout.destroy) {
    layout.destroy(at);
  } else if (layout.kind == TypeKind::string) {
    std::destroy_at(static_cast<std::string*>(at));
  }
}

Object::Object(const Layout& layout) : Object(layout, [&](void* at) { construct_at(layout, at); }) {}

Object::Object(const Layout& layout, const std::function<void(void*)>& make)
    : layout_(&layout), memory_(allocate_aligned(layout.size, layout.alignment)) {
  make(get());
}

Object::Object(const Layout& layout, void* released)
    : layout_(&layout), memory_(static_cast<std::byte*>(released), {layout.alignment}) {}

Object::~Object() {
  if (memory_) destroy_at(*layout_, get());
}

void Object::relocate_to(void* room) {
  if (layout_->relocate) {
    layout_->relocate(room, get());
  } else {
    std::memcpy(room, get(), layout_->size);
  }
  memory_.reset();
}

}  // namespace ara
