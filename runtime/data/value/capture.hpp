// Copies of all the values of one component, behaviour or resource, by entity.
#pragma once

#include <ara/entity.hpp>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "runtime/data/value/value.hpp"

namespace ara {

/// A resource's one value is that of no entity. Only `read` runs module code.
class Capture {
 public:
  Capture() = default;
  explicit Capture(LayoutPtr layout) : layout_(std::move(layout)) {}

  /// Copies objects that lie side by side. Flat ones are kept as bytes. Not to be mixed with `add`.
  void read(std::span<const Entity> entities, const void* objects);
  void add(Entity entity, Value value);

  const LayoutPtr& layout() const { return layout_; }
  const std::vector<Entity>& entities() const { return entities_; }
  bool holds_bytes() const { return values_.empty(); }

  /// Takes no search if the entity is at `likely`.
  std::optional<std::size_t> find(Entity entity, std::size_t likely = 0) const;
  const char* bytes(std::size_t position) const { return bytes_.data() + position * layout_->size; }
  /// The result may be `scratch`.
  const Value& value(std::size_t position, Value& scratch) const;

 private:
  LayoutPtr layout_;
  std::vector<Entity> entities_;
  std::vector<char> bytes_;
  std::vector<Value> values_;
  mutable std::unordered_map<Entity, std::size_t> positions_;  // Made by the first search.
};

}  // namespace ara
