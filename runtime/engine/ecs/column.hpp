// The values of one type in one table, side by side.
#pragma once

#include <cstddef>

#include "runtime/data/value/object.hpp"

namespace ara {

/// What it takes to store a value and to move it.
struct Cell {
  std::size_t size = 0;
  std::size_t alignment = 1;
  void (*relocate)(void* to, void* from) = nullptr;  // Null if copying the bytes does it.

  void move(void* to, void* from) const;
};

/// Owns memory only. Values are constructed and destroyed by its owner, who knows which code is running.
class Column {
 public:
  Column() = default;
  explicit Column(Cell cell, std::size_t capacity = 0);

  std::size_t size() const { return size_; }
  const Cell& cell() const { return cell_; }
  void* at(std::size_t row) const { return memory_.get() + row * cell_.size; }

  /// Adds a row of raw memory. The others may move.
  void* push();
  /// Moves the last value into a row whose own has ended or been moved away.
  void close_gap(std::size_t row);
  /// For new code that handles the same layout.
  void rebind(Cell cell) { cell_ = cell; }

 private:
  void reserve(std::size_t capacity);

  Cell cell_;
  AlignedBytes memory_;
  std::size_t size_ = 0;
  std::size_t capacity_ = 0;
};

}  // namespace ara
