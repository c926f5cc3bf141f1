// A change to running code and data, as memory to exchange. Making it and taking it back are the same act,
// which cannot fail.
#pragma once

#include <vector>

#include "host/process/image/code_space.hpp"

namespace ara::host {

class Swaps {
 public:
  /// An aligned word that other threads may be reading.
  void add_cell(Address cell, Address value) { cells_.push_back({cell, value}); }
  void add_bytes(Address place, std::vector<std::byte> bytes) { spans_.push_back({place, std::move(bytes)}); }
  void add_pointer(Address place, Address value);

  /// Exchanges what memory holds with what is held here. Data changes before the cells that lead to it.
  void flip();

 private:
  struct Cell {
    Address place;
    Address value;
  };
  struct Span {
    Address place;
    std::vector<std::byte> bytes;
  };

  std::vector<Span> spans_;
  std::vector<Cell> cells_;
};

/// Writes a word that other threads may be reading, and returns what it held.
Address exchange_cell(Address cell, Address value);

}  // namespace ara::host
