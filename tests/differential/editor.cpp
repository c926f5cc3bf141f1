#include "tests/differential/editor.hpp"

#include <algorithm>
#include <utility>

namespace ara::differential {
namespace {

constexpr int knob_values = 60;
constexpr int usual_files = 3;
constexpr int most_files = 5;
constexpr std::size_t fewest_pieces = 12;
constexpr std::size_t most_pieces = 36;
constexpr std::size_t undo_depth = 5;

}  // namespace

Editor::Editor(unsigned seed) : random_(seed) {
  for (const Pattern& pattern : patterns()) add_piece(pattern);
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
  if (percent < 64) return turn_knob(any_piece());
  if (percent < 68) return turn_knob(sample_.common);
  if (percent < 72) {
    const std::string first = turn_knob(any_piece());
    return first + ", and " + turn_knob(any_piece());
  }
  if (percent < 77) return add_piece(patterns()[below(patterns().size())]);
  if (percent < 81) return remove_piece();
  if (percent < 84) return reorder();
  if (percent < 87) return move_piece();
  if (percent < 88) return rename_file();
  if (percent < 91) return change_comment();
  if (percent < 96) return make_mistake();
  return revert();
}

std::string Editor::turn_knob(Piece& piece) {
  const std::vector<int> used = piece.used_knobs();
  const int knob = used[below(used.size())];
  piece.knobs[knob] = below(knob_values);
  return "turn knob " + std::to_string(knob) + " of " + piece.name();
}

std::string Editor::add_piece(const Pattern& pattern) {
  if (sample_.pieces.size() == most_pieces) return remove_piece();
  Piece piece{.pattern = &pattern, .id = next_id_++, .file = below(usual_files)};
  for (int& knob : piece.knobs) knob = below(knob_values);
  sample_.pieces.insert(sample_.pieces.begin() + below(sample_.pieces.size() + 1), piece);
  return "add " + piece.name();
}

std::string Editor::remove_piece() {
  if (sample_.pieces.size() == fewest_pieces) return add_piece(patterns()[below(patterns().size())]);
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
  piece.file = below(most_files);
  return "move " + piece.name() + " to file " + std::to_string(piece.file);
}

std::string Editor::rename_file() {
  const int from = any_piece().file;
  const int to = below(most_files);
  for (Piece& piece : sample_.pieces) {
    if (piece.file == from) piece.file = to;
  }
  return "move all of file " + std::to_string(from) + " to file " + std::to_string(to);
}

std::string Editor::change_comment() {
  Piece& piece = any_piece();
  piece.comment_lines = below(4);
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
