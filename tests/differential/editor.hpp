// Edits a sample module at random, as a programmer might. One seed always gives the same edits.
#pragma once

#include <random>
#include <string>
#include <vector>

#include "tests/differential/sample.hpp"

namespace ara::differential {

class Editor {
 public:
  /// Uses the patterns that have `only` in their name, and begins with a piece of each.
  Editor(unsigned seed, std::string_view only);

  const Sample& sample() const { return sample_; }
  /// Changes the text of at least one file, and says what it did.
  std::string edit();

 private:
  std::string attempt();
  std::string turn_knob(Piece& piece);
  std::string add_piece(const Pattern& pattern);
  std::string remove_piece();
  std::string reorder();
  std::string move_piece();
  std::string move_declarations();
  std::string change_includes();
  std::string rename_file();
  std::string change_comment();
  std::string make_mistake();
  std::string fix_mistakes();
  std::string revert();

  /// Not a standard distribution, since those differ between libraries.
  int below(std::size_t limit) { return int(random_() % limit); }
  const Pattern& any_pattern() { return *patterns_[below(patterns_.size())]; }
  Piece& any_piece() { return sample_.pieces[below(sample_.pieces.size())]; }

  std::mt19937 random_;
  std::vector<const Pattern*> patterns_;
  Sample sample_;
  std::vector<Sample> history_;  // The samples that were not broken.
  int next_id_ = 1;
};

}  // namespace ara::differential
