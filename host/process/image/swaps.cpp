#include "host/process/image/swaps.hpp"

#include <algorithm>
#include <atomic>

namespace ara::host {

Address exchange_cell(Address cell, Address value) {
  const std::atomic_ref word(*at<Address>(cell));
  const Address before = word.load(std::memory_order_relaxed);
  word.store(value, std::memory_order_release);
  return before;
}

void Swaps::add_pointer(Address place, Address value) {
  if (place % alignof(Address) == 0) return add_cell(place, value);
  const auto bytes = std::as_bytes(std::span(&value, 1));
  add_bytes(place, {bytes.begin(), bytes.end()});
}

void Swaps::flip() {
  for (Span& span : spans_) std::swap_ranges(span.bytes.begin(), span.bytes.end(), at(span.place));
  for (Cell& cell : cells_) cell.value = exchange_cell(cell.place, cell.value);
}

}  // namespace ara::host
