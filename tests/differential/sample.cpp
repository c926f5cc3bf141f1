#include "tests/differential/sample.hpp"

#include <algorithm>

namespace ara::differential {
namespace {

constexpr std::string_view commands = R"(#include <ara/ara.hpp>
#include <vector>

int probe(int x, long* results);

ARA_COMMAND std::vector<long> results(int x) {
  std::vector<long> all(256);
  all.resize(probe(x, all.data()));
  return all;
}

bool is_optimized();
ARA_COMMAND bool optimized() { return is_optimized(); }

int visits = 0;
ARA_COMMAND int visit() { return ++visits; }
)";

/// Only an optimizer knows that the variable is a constant.
constexpr std::string_view optimizer_check = "() { int one = 1; return __builtin_constant_p(one); }\n";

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
    if (text[0] != '@') {
      result += text[0] == '$' ? std::to_string(piece.id) : std::string(1, text[0]);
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

std::string probe_source(const std::vector<Piece>& pieces) {
  std::string declarations;
  std::string calls;
  for (const Piece& piece : pieces) {
    declarations += expand("long piece_$(int x);\n", piece);
    calls += expand("  results[count++] = piece_$(x) + 100000L * (", piece);
    calls += expand(piece.pattern->elsewhere, piece) + ");\n";
  }
  return "#include \"shared.hpp\"\n" + declarations +
         "int probe(int x, long* results) {\n  int count = 0;\n" + calls + "  return count;\n}\n";
}

void add_optimizer_checks(Files& files) {
  std::string declarations;
  std::string all = "true";
  for (auto& [name, text] : files) {
    if (!name.ends_with(".cpp") || name == "commands.cpp" || name == unnamed_types_file) continue;
    const std::string function = name.substr(0, name.find('.')) + "_is_optimized";
    text += "bool " + function + std::string(optimizer_check);
    declarations += "bool " + function + "();\n";
    all += " && " + function + "()";
  }
  files["probe.cpp"] += declarations + "bool is_optimized() { return " + all + "; }\n";
}

}  // namespace

std::string Piece::name() const {
  return "piece " + std::to_string(id) + " (" + std::string(pattern->name) + ")";
}

std::string Piece::header() const { return expand(pattern->header, *this); }

std::string Piece::source() const {
  std::string comments;
  for (int line = 0; line < comment_lines; ++line) comments += "// A remark.\n";
  return comments + expand(pattern->source, *this);
}

std::vector<int> Piece::used_knobs() const {
  const std::string text = std::string(pattern->header) + std::string(pattern->source);
  std::vector<int> used;
  for (int knob = 0; knob < int(knobs.size()); ++knob) {
    if (text.find("@" + std::to_string(knob)) != std::string::npos) used.push_back(knob);
  }
  return used;
}

Files Sample::files() const {
  Files files{
      {"commands.cpp", std::string(commands)},
      {"probe.cpp", probe_source(by_id())},
      {"shared.hpp", "#pragma once\n" + common.header()},
      {std::string(library_file), "#include <coroutine>\n#include <functional>\n#include <vector>\n"}};
  for (const Piece& piece : pieces) {
    const std::string name = piece.pattern->home.empty() ? "part" + std::to_string(piece.file) + ".cpp"
                                                         : std::string(piece.pattern->home);
    files.try_emplace(name, "#include \"shared.hpp\"\n").first->second += piece.source();
    files["shared.hpp"] += piece.header();
  }
  add_optimizer_checks(files);
  return files;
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
