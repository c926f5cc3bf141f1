// A sample module as a value: which pieces it has, where they stand, and the text that this gives.
#pragma once

#include <array>
#include <map>
#include <string>
#include <vector>

#include "tests/differential/patterns.hpp"

namespace ara::differential {

/// Texts by file name.
using Files = std::map<std::string, std::string>;

struct Piece {
  const Pattern* pattern = nullptr;
  int id = 0;
  int file = 0;
  std::array<int, 10> knobs{};
  int comment_lines = 0;
  std::string_view mistake;

  std::string name() const;
  std::string header() const;
  std::string source() const;
  /// The knobs that the pattern uses.
  std::vector<int> used_knobs() const;
};

/// Its commands: `results(x)` gives one number for each piece, `visit` counts its own calls in a global, and
/// `optimized` tells whether every file runs optimized code.
struct Sample {
  Piece common{.pattern = &common_pattern()};
  std::vector<Piece> pieces;  // In source order.

  Files files() const;
  bool broken() const;
  /// The pieces in the order of their results.
  std::vector<Piece> by_id() const;
};

}  // namespace ara::differential
