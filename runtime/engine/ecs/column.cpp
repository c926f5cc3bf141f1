#include "runtime/engine/ecs/column.hpp"

#include <algorithm>
#include <cstring>

namespace ara {

void Cell::move(void* to, void* from) const {
  if (relocate) {
    relocate(to, from);
  } else {
    std::memcpy(to, from, size);
  }
}

Column::Column(Cell cell, std::size_t capacity) : cell_(cell) {
  if (capacity != 0) reserve(capacity);
}

void* Column::push() {
  if (size_ == capacity_) reserve(std::max<std::size_t>(4, capacity_ * 2));
  return at(size_++);
}

void Column::close_gap(std::size_t row) {
  if (row != --size_) cell_.move(at(row), at(size_));
}

void Column::reserve(std::size_t capacity) {
  AlignedBytes larger = allocate_aligned(capacity * cell_.size, cell_.alignment);
  for (std::size_t row = 0; row < size_; ++row) cell_.move(larger.get() + row * cell_.size, at(row));
  memory_ = std::move(larger);
  capacity_ = capacity;
}

}  // namespace ara
