#include "runtime/base/support/suggest.hpp"

#include <algorithm>
#include <cctype>
#include <numeric>
#include <utility>

namespace ara {
namespace {

constexpr std::size_t names_shown = 5;
constexpr std::size_t longest_name = 200;

bool same_letter(unsigned char a, unsigned char b) { return std::tolower(a) == std::tolower(b); }

std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t i = 1; i < row.size(); ++i) {
      const std::size_t replace = diagonal + (same_letter(letter, to[i - 1]) ? 0 : 1);
      diagonal = std::exchange(row[i], std::min({replace, row[i] + 1, row[i - 1] + 1}));
    }
  }
  return row.back();
}

/// Also compares with the unqualified name, so that "Shipp" is close to "arena::Ship".
std::size_t distance(std::string_view typed, std::string_view known) {
  return std::min(edit_distance(typed, known), edit_distance(typed, known.substr(known.rfind(':') + 1)));
}

}  // namespace

bool resembles(std::string_view typed, std::string_view known) {
  return edit_distance(typed.substr(0, longest_name), known) <= 1;
}

std::string unknown_name(std::string_view kind, std::string_view name, std::vector<std::string> known) {
  name = name.substr(0, longest_name);
  std::string message = "unknown " + std::string(kind) + " '" + std::string(name) + "'; ";
  if (known.empty()) return message + "there are none";

  std::vector<std::pair<std::size_t, std::string>> ranked;
  ranked.reserve(known.size());
  for (std::string& candidate : known) {
    const std::size_t rank = distance(name, candidate);
    ranked.emplace_back(rank, std::move(candidate));
  }
  std::sort(ranked.begin(), ranked.end());
  ranked.resize(std::min(ranked.size(), names_shown));
  message += ranked.size() == 1 ? "the nearest is: " : "the nearest are: ";
  for (const auto& entry : ranked) message += (&entry == ranked.data() ? "" : ", ") + entry.second;
  return message;
}

}  // namespace ara
