#include "tests/differential/sample.hpp"

#include <algorithm>
#include <numeric>

namespace ara::differential {
namespace {

constexpr int library_files = 4;
constexpr std::array small_library_headers{"limits.h", "stddef.h", "stdint.h"};
const std::string unnamed_types_file = "unnamed.cpp";
const std::string library_header = "library.hpp";

std::string include_line(const std::string& name) { return "#include \"" + name + "\"\n"; }
std::string shared_header(int number) { return "shared" + std::to_string(number) + ".hpp"; }
std::string part_file(int number) { return "part" + std::to_string(number) + ".cpp"; }

std::string source_file(const Piece& piece, int number) {
  if (piece.pattern->home == Home::anywhere) return part_file(number);
  if (piece.pattern->home == Home::unnamed_types) return unnamed_types_file;
  return "library" + std::to_string(number % library_files) + ".cpp";
}

bool stands_in(const Piece& piece, const std::string& file) {
  return source_file(piece, piece.file) == file ||
         (!piece.pattern->elsewhere.empty() && source_file(piece, piece.user_file) == file);
}

std::string comment(int lines) {
  std::string text;
  for (int line = 0; line < lines; ++line) text += "// A remark.\n";
  return text;
}

/// Takes "[a|b]" off the front of `text`, and returns the alternatives.
std::vector<std::string_view> take_alternatives(std::string_view& text) {
  std::vector<std::string_view> alternatives;
  std::size_t begin = 1;
  std::size_t at = 1;
  for (int depth = 1; depth > 0; ++at) {
    depth += int(text[at] == '[') - int(text[at] == ']');
    if (depth == 0 || (depth == 1 && text[at] == '|')) {
      alternatives.push_back(text.substr(begin, at - begin));
      begin = at + 1;
    }
  }
  text.remove_prefix(at);
  return alternatives;
}

std::string expand(std::string_view text, const Piece& piece) {
  std::string result;
  while (!text.empty()) {
    if (const std::size_t plain = std::min({text.find('@'), text.find('$'), text.size()}); plain > 0) {
      result += text.substr(0, plain);
      text.remove_prefix(plain);
    } else if (text[0] == '$') {
      result += std::to_string(piece.id);
      text.remove_prefix(1);
    } else if (text[1] == '!') {
      result += piece.mistake;
      text.remove_prefix(2);
    } else if (const int knob = piece.knobs.at(text[1] - '0'); text[2] == '#') {
      result += std::to_string(knob);
      text.remove_prefix(3);
    } else {
      text.remove_prefix(2);
      const auto alternatives = take_alternatives(text);
      result += expand(alternatives[knob % alternatives.size()], piece);
    }
  }
  return result;
}

/// Every odd shared header includes the one before it.
Files empty_headers(const Piece& common) {
  const std::string once = "#pragma once\n";
  Files files{{"common.hpp", once + common.header()},
              {"optional.hpp", std::string(optional_header())},
              {library_header, once + std::string(library_includes) + include_line("common.hpp")}};
  for (int number = 0; number < shared_headers; ++number) {
    files[shared_header(number)] =
        once + include_line(number % 2 == 1 ? shared_header(number - 1) : "common.hpp");
  }
  return files;
}

std::string part_includes(const Sample& sample, int number) {
  const Includes& includes = sample.includes[number];
  unsigned wanted = includes.spare;
  for (const Piece& piece : sample.pieces) {
    if (!piece.pattern->header.empty() && stands_in(piece, part_file(number)))
      wanted |= 1U << piece.header_file;
  }
  std::array<int, shared_headers> order{};
  std::iota(order.begin(), order.end(), 0);
  for (int step = 0; step < includes.order; ++step) std::ranges::next_permutation(order);

  std::string text;
  for (std::size_t bit = 0; bit < small_library_headers.size(); ++bit) {
    if (includes.library >> bit & 1) text += std::string("#include <") + small_library_headers[bit] + ">\n";
  }
  for (const int header : order) {
    if (wanted >> header & 1) text += include_line(shared_header(header));
  }
  return wanted == 0 ? text + include_line("common.hpp") : text;
}

/// The text of the source in which `piece` stands, begun if it is new.
std::string& source_text(Files& files, const Sample& sample, const Piece& piece, int number) {
  std::string& text = files[source_file(piece, number)];
  if (!text.empty()) return text;
  if (piece.pattern->home == Home::anywhere) return text = part_includes(sample, number);
  if (piece.pattern->home == Home::unnamed_types) return text = include_line("common.hpp");
  return text = std::string(library_includes) + include_line(library_header);
}

/// It includes every shared header, and uses none.
std::string probe_source(const std::vector<Piece>& pieces) {
  std::string text;
  for (int number = 0; number < shared_headers; ++number) text += include_line(shared_header(number));
  std::string calls;
  for (const Piece& piece : pieces) {
    const bool has_user = !piece.pattern->elsewhere.empty();
    text += expand(has_user ? "long piece_$(int x), user_$(int x);\n" : "long piece_$(int x);\n", piece);
    calls += expand("  results[count++] = piece_$(x);\n", piece);
    if (has_user) calls += expand("  results[count - 1] += 100000L * user_$(x);\n", piece);
  }
  return text + "int probe(int x, long* results) {\n  int count = 0;\n" + calls + "  return count;\n}\n";
}

void add_optimizer_checks(Files& files) {
  std::string declarations;
  std::string all = "true";
  for (auto& [name, text] : files) {
    if (!name.ends_with(".cpp") || name == unnamed_types_file) continue;
    const std::string function = name.substr(0, name.find('.')) + "_is_optimized";
    text += optimizer_check(function);
    declarations += "bool " + function + "();\n";
    all += " && " + function + "()";
  }
  files["probe.cpp"] += declarations + "bool is_optimized() { return " + all + "; }\n";
}

}  // namespace

std::string Piece::name() const {
  return "piece " + std::to_string(id) + " (" + std::string(pattern->name) + ")";
}

std::string Piece::header() const { return comment(header_comment_lines) + expand(pattern->header, *this); }
std::string Piece::source() const { return comment(comment_lines) + expand(pattern->source, *this); }

std::string Piece::user() const {
  if (pattern->elsewhere.empty()) return "";
  return expand("long user_$(int x) { return " + std::string(pattern->elsewhere) + "; }\n", *this);
}

std::vector<int> Piece::used_knobs() const {
  const std::string text =
      std::string(pattern->header) + std::string(pattern->source) + std::string(pattern->elsewhere);
  std::vector<int> used;
  for (int knob = 0; knob < int(knobs.size()); ++knob) {
    if (text.find("@" + std::to_string(knob)) != std::string::npos) used.push_back(knob);
  }
  return used;
}

Files Sample::files() const {
  Files files = empty_headers(common);
  files["probe.cpp"] = probe_source(by_id());
  for (const Piece& piece : pieces) {
    files[piece.pattern->home == Home::library ? library_header : shared_header(piece.header_file)] +=
        piece.header();
    source_text(files, *this, piece, piece.file) += piece.source();
    if (!piece.pattern->elsewhere.empty()) source_text(files, *this, piece, piece.user_file) += piece.user();
  }
  add_optimizer_checks(files);
  return files;
}

CacheKeys Sample::cache_keys(const Files& files) const {
  CacheKeys keys;
  for (const auto& [name, text] : files) {
    if (!name.ends_with(".cpp")) continue;
    Hasher key;
    key.add(text).add(common.header());
    for (const Piece& piece : pieces) {
      if (stands_in(piece, name)) key.add(expand(piece.pattern->header, piece));
    }
    keys[name] = key.value();
  }
  return keys;
}

bool Sample::broken() const {
  return std::ranges::any_of(pieces, [](const Piece& piece) { return !piece.mistake.empty(); });
}

std::vector<Piece> Sample::by_id() const {
  std::vector<Piece> sorted = pieces;
  std::ranges::sort(sorted, {}, &Piece::id);
  return sorted;
}

}  // namespace ara::differential
