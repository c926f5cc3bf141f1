// A list of memory writes that switches the process between old and new code and data. flip() applies them,
// and a second flip() undoes them. Neither can fail.
#pragma once

#include <vector>

#include "host/process/image/code_space.hpp"

namespace ara::host {

class Swaps {
 public:
  /// A cell is an aligned word that other threads may be reading. It is written atomically.
  void add_cell(Address cell, Address value) { cells_.push_back({cell, value}); }
  void add_bytes(Address place, std::vector<std::byte> bytes) { spans_.push_back({place, std::move(bytes)}); }
  void add_pointer(Address place, Address value);

  /// Exchanges the stored values with those in memory. Data is written before the cells that point to it.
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
