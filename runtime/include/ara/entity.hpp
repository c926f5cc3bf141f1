// The id of an entity in the world.
#pragma once

#include <compare>
#include <cstdint>
#include <typeindex>  // The lightest header that declares std::hash.

namespace ara {

/// Safe to keep for any time: an id is never reused. The default is no entity.
struct Entity {
  std::uint64_t id = 0;

  explicit operator bool() const { return id != 0; }
  auto operator<=>(const Entity&) const = default;
};

}  // namespace ara

template <>
struct std::hash<ara::Entity> {
  std::size_t operator()(ara::Entity entity) const noexcept { return entity.id; }
};
