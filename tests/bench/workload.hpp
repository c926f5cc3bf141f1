// A generated game of about 5,200 lines a module and 20,000 entities, in the style of STL-using gameplay
// code. Its own code reads the clock when an edit first runs, so latencies do not come from Ara's reports.
#pragma once

#include "tests/support/game.hpp"

namespace ara::bench {

/// Wherever `old` stands.
std::string replaced(std::string text, std::string_view old, const std::string& with);
/// game/common.hpp, which has the library's headers and declares `mark(stamp)`, and the command `ran_at`.
test::Files probe_files();
/// Functions of arithmetic, to give a file its bulk. They call `float ease<owner>(float, float)`.
std::string paths_code(int owner, int count);

/// Each is a component with its systems and helpers.
inline constexpr int species_per_module = 57;

struct Workload {
  int files = 1;  // In each module.
  int modules = 1;

  test::Files tree() const;
  /// The file that holds a species of the first module.
  std::string file_of(int species) const;
};

enum class EditKind : std::uint8_t { plain_body, system_body, addition, layout, mistake };

/// The file's text with that edit to one species, each once at most. When the new code runs, the command
/// `ran_at` gives the time for `stamp`, which is from 1 to 999.
std::string edited(std::string text, EditKind kind, int species, int stamp);

}  // namespace ara::bench
