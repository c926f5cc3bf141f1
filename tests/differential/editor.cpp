#include "tests/differential/editor.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

namespace ara::differential {
namespace {

constexpr int knob_values = 60;
constexpr int usual_files = 8;
constexpr int include_orders = 24;
constexpr std::size_t piece_count_range = 8;  // Above and below the number of patterns.
constexpr std::size_t undo_depth = 5;

}  // namespace

Editor::Editor(unsigned seed, std::string_view only) : random_(seed) {
  for (const auto group : {source_patterns(), header_patterns()}) {
    for (const Pattern& pattern : group) {
      if (pattern.name.find(only) != std::string_view::npos) patterns_.push_back(&pattern);
    }
  }
  if (patterns_.empty())
    throw std::invalid_argument("no pattern has '" + std::string(only) + "' in its name");
  for (const Pattern* pattern : patterns_) add_piece(*pattern);
  for (Includes& includes : sample_.includes) includes.order = below(include_orders);
}

std::string Editor::edit() {
  if (!sample_.broken()) history_.push_back(sample_);
  const Files before = sample_.files();
  for (;;) {
    std::string description = attempt();
    if (sample_.files() != before) return description;
  }
}

std::string Editor::attempt() {
  if (sample_.broken()) return below(4) == 0 ? turn_knob(any_piece()) : fix_mistakes();
  const int percent = below(100);
  if (percent < 69) return turn_knob(any_piece());
  if (percent < 71) return turn_knob(sample_.common);
  if (percent < 75) {
    const std::string first = turn_knob(any_piece());
    return first + ", and " + turn_knob(any_piece());
  }
  if (percent < 78) return add_piece(any_pattern());
  if (percent < 81) return remove_piece();
  if (percent < 83) return reorder();
  if (percent < 85) return move_piece();
  if (percent < 86) return move_declarations();
  if (percent < 87) return rename_file();
  if (percent < 90) return change_includes();
  if (percent < 93) return change_comment();
  if (percent < 97) return make_mistake();
  return revert();
}

std::string Editor::turn_knob(Piece& piece) {
  const std::vector<int> used = piece.used_knobs();
  const int knob = used[below(used.size())];
  piece.knobs[knob] = below(knob_values);
  return "turn knob " + std::to_string(knob) + " of " + piece.name();
}

std::string Editor::add_piece(const Pattern& pattern) {
  if (sample_.pieces.size() == patterns_.size() + piece_count_range) return remove_piece();
  Piece piece{.pattern = &pattern, .id = next_id_++, .file = below(usual_files)};
  piece.header_file = below(shared_headers);
  piece.user_file = (piece.file + 1 + below(usual_files - 1)) % usual_files;
  for (int& knob : piece.knobs) knob = below(knob_values);
  sample_.pieces.insert(sample_.pieces.begin() + below(sample_.pieces.size() + 1), piece);
  return "add " + piece.name();
}

std::string Editor::remove_piece() {
  const std::size_t count = sample_.pieces.size();
  if (count == 1 || count + piece_count_range == patterns_.size()) return add_piece(any_pattern());
  const auto piece = sample_.pieces.begin() + below(sample_.pieces.size());
  std::string description = "remove " + piece->name();
  sample_.pieces.erase(piece);
  return description;
}

std::string Editor::reorder() {
  Piece& first = any_piece();
  Piece& second = any_piece();
  std::swap(first, second);
  return "swap " + first.name() + " and " + second.name();
}

std::string Editor::move_piece() {
  Piece& piece = any_piece();
  const int to = below(most_files);
  const bool user = below(2) == 0;
  (user ? piece.user_file : piece.file) = to;
  return (user ? "move the user of " : "move ") + piece.name() + " to file " + std::to_string(to);
}

std::string Editor::move_declarations() {
  Piece& piece = any_piece();
  piece.header_file = below(shared_headers);
  return "move the declarations of " + piece.name() + " to header " + std::to_string(piece.header_file);
}

std::string Editor::change_includes() {
  const int file = any_piece().file;
  Includes& includes = sample_.includes[file];
  const int kind = below(3);
  if (kind == 0) includes.spare ^= 1U << below(shared_headers);
  if (kind == 1) includes.library ^= 1U << below(3);
  if (kind == 2) includes.order = below(include_orders);
  return "change the includes of file " + std::to_string(file);
}

std::string Editor::rename_file() {
  const int from = any_piece().file;
  // Swapping the two keeps the pieces spread out over a long run.
  const int to = below(most_files);
  for (Piece& piece : sample_.pieces) {
    for (int* file : {&piece.file, &piece.user_file}) *file = *file == from ? to : *file == to ? from : *file;
  }
  return "swap the names of files " + std::to_string(from) + " and " + std::to_string(to);
}

std::string Editor::change_comment() {
  Piece& piece = any_piece();
  const bool in_header = !piece.pattern->header.empty() && below(2) == 0;
  (in_header ? piece.header_comment_lines : piece.comment_lines) = below(4);
  return "change the comment above " + piece.name();
}

std::string Editor::make_mistake() {
  Piece& piece = any_piece();
  piece.mistake = mistakes()[below(mistakes().size())];
  return "break " + piece.name();
}

std::string Editor::fix_mistakes() {
  for (Piece& piece : sample_.pieces) piece.mistake = {};
  return below(2) == 0 ? "fix the mistake" : "fix the mistake, and " + turn_knob(any_piece());
}

std::string Editor::revert() {
  const int steps = below(std::min(history_.size(), undo_depth));
  sample_ = history_[history_.size() - 1 - steps];
  return "go back " + std::to_string(steps) + " versions";
}

}  // namespace ara::differential
