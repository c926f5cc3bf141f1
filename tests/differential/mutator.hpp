// Changes one token of a library at random: a number, an operator or a comparison. One seed always gives the
// same mutants of the same text.
#pragma once

#include <random>
#include <string>
#include <vector>

#include "tests/differential/clean_build.hpp"

namespace ara::differential {

struct Mutant {
  Files files;
  std::string description;
};

class Mutator {
 public:
  /// Only the tokens on `lines` are changed.
  Mutator(unsigned seed, Files original, const Lines& lines);

  /// Each differs from the original in one token.
  Mutant mutant();
  /// One with an undeclared name for that token.
  Mutant mistake();

 private:
  struct Site {
    std::string file;
    int line = 0;
    std::size_t offset = 0;
    std::string token;
  };

  void find_sites(const std::string& file, const std::set<int>& lines);
  Mutant replace(const Site& site, const std::string& with) const;

  std::mt19937 random_;
  Files original_;
  std::vector<Site> sites_;
};

}  // namespace ara::differential
