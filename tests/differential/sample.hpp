// A sample module as a value: which pieces it has, where they stand, and the text that this gives.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "tests/differential/files.hpp"
#include "tests/differential/patterns.hpp"

namespace ara::differential {

inline constexpr int most_files = 10;
inline constexpr int shared_headers = 4;

/// What a source file includes beyond the headers that its pieces need.
struct Includes {
  unsigned spare = 0;    // A bit for each shared header.
  unsigned library = 0;  // A bit for each of a few small C headers.
  int order = 0;         // Selects a permutation of the shared headers.
};

struct Piece {
  const Pattern* pattern = nullptr;
  int id = 0;
  int file = 0;
  int header_file = 0;
  int user_file = 0;  // Where the pattern's `elsewhere` stands.
  std::array<int, 10> knobs{};
  int comment_lines = 0;
  int header_comment_lines = 0;
  std::string_view mistake;

  std::string name() const;
  std::string header() const;
  std::string source() const;
  std::string user() const;
  std::string text() const { return header() + source() + user(); }
  /// The knobs that the pattern uses.
  std::vector<int> used_knobs() const;
};

/// Its `probe` gives one number for each piece, and `is_optimized` tells whether every file runs optimized
/// code.
struct Sample {
  Piece common{.pattern = &common_pattern()};
  std::vector<Piece> pieces;  // In source order.
  std::array<Includes, most_files> includes{};

  Files files() const;
  /// Given files(). A source depends on its text, the common header, and the headers of its own pieces.
  CacheKeys cache_keys(const Files& files) const;
  bool broken() const;
  /// The pieces in the order of their results.
  std::vector<Piece> by_id() const;
};

}  // namespace ara::differential
