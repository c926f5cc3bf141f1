#include "runtime/base/elf/build_notes.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <map>
#include <sstream>

#include "runtime/base/support/words.hpp"

namespace ara {
namespace {

std::string decode_word(std::string_view text) {
  std::string word;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const bool is_escape = text[i] == '%' && i + 2 < text.size();
    word +=
        is_escape ? static_cast<char>(std::stoi(std::string(text.substr(i + 1, 2)), nullptr, 16)) : text[i];
    i += is_escape ? 2 : 0;
  }
  return word;
}

/// A note is a line with its language, and then its encoded folder and arguments.
BuildNote parse_note(const std::string& text) {
  std::istringstream words(text);
  std::string language;
  words >> language;
  BuildNote note{.is_c = language == "c"};
  for (std::string word; words >> word;) note.arguments.push_back(decode_word(word));
  if (note.arguments.empty()) throw std::runtime_error("a note of ara-cc is damaged");
  note.folder = note.arguments.front();
  note.arguments.erase(note.arguments.begin());
  return note;
}

}  // namespace

std::string encode_words(const std::vector<std::string>& words) {
  constexpr std::string_view digits = "0123456789abcdef";
  std::string text;
  for (const std::string& word : words) {
    for (const unsigned char letter : word) {
      if (std::isalnum(letter) != 0 ||
          std::string_view("-_=+./").find(static_cast<char>(letter)) != std::string::npos) {
        text += static_cast<char>(letter);
      } else {
        text += {'%', digits[letter / 16], digits[letter % 16]};
      }
    }
    text += ' ';
  }
  return text;
}

std::vector<BuildNote> read_build_notes(const ElfReader& file) {
  std::vector<BuildNote> notes;
  std::map<std::string, std::size_t> earlier;
  std::istringstream section(file.section(build_note_section));
  for (std::string text; std::getline(section, text, '\0');) {
    if (text.empty()) continue;
    // A command that compiles several sources also links them, in order.
    notes.emplace_back(parse_note(text)).input = earlier[text.substr(text.find('\n') + 1)]++;
  }
  return notes;
}

void check_flags(const BuildNote& note) {
  constexpr std::array refused{
      "-fsanitize=", "--coverage",   "-fprofile-arcs", "-fprofile-generate", "-fprofile-instr-generate",
      "-pg",         "-m32",         "-stdlib=libc++", "-fmodules",          "-fmodule-file",
      "-fopenmp=",   "-fsplit-stack"};
  for (const std::string& flag : note.arguments) {
    if (starts_with_any(flag, refused) || flag == "-fopenmp")
      throw std::runtime_error(flag + " does not work under `ara run`: build without it");
  }
}

bool takes_value(std::string_view option) {
  constexpr std::array options{"-o",         "-x",           "-D",        "-U",          "-I",
                               "-L",         "-l",           "-u",        "-z",          "-T",
                               "-B",         "-MF",          "-MT",       "-MQ",         "-MJ",
                               "-include",   "-include-pch", "-imacros",  "-isystem",    "-iquote",
                               "-idirafter", "-isysroot",    "--sysroot", "-target",     "--param",
                               "-mllvm",     "-Xclang",      "-Xlinker",  "-Xassembler", "-Xpreprocessor",
                               "-rpath"};
  return std::ranges::find(options, option) != options.end();
}

bool is_source_argument(std::string_view word) {
  constexpr std::array endings{".c", ".cc", ".cp", ".cpp", ".cxx", ".c++", ".C", ".CC", ".CPP"};
  return !word.starts_with('-') && ends_with_any(word, endings);
}

std::optional<std::size_t> entry_room_in(std::string_view code) {
  constexpr std::string_view branch_target = "\xf3\x0f\x1e\xfa";  // endbr64
  constexpr std::string_view room("\x0f\x1f\x44\x00\x08", 5);     // A nop in a form that only Clang writes.
  const std::size_t offset = code.starts_with(branch_target) ? branch_target.size() : 0;
  return code.substr(offset).starts_with(room) ? std::optional(offset) : std::nullopt;
}

}  // namespace ara
