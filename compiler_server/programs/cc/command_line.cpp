#include "compiler_server/programs/cc/command_line.hpp"

#include <algorithm>
#include <array>

#include "runtime/base/elf/build_notes.hpp"
#include "runtime/base/support/append.hpp"
#include "runtime/base/support/files.hpp"
#include "runtime/base/support/words.hpp"

namespace ara::cc {
namespace {

/// A build may delete its response files.
CompilerArguments with_response_files(const CompilerArguments& words, int depth = 0) {
  constexpr int deepest = 8;
  CompilerArguments all;
  for (const std::string& word : words) {
    const auto text = word.starts_with('@') && depth < deepest ? read_file(word.substr(1)) : std::nullopt;
    append(all, text ? with_response_files(split_words(*text), depth + 1) : CompilerArguments{word});
  }
  return all;
}

/// Whether the option says only what to write, or matters only to the linker.
bool is_about_output(std::string_view option) {
  constexpr std::array starts{"-o", "-M", "-l", "-L", "-Wl,", "-Wp,-M", "-Xlinker"};
  return option == "-c" || option == "-E" || starts_with_any(option, starts);
}

struct Command {
  CompilerArguments recorded;
  std::vector<std::size_t>
      sources;  // Their places. Empty unless it makes code of them, or text to be compiled.
};

Command read_command(const CompilerArguments& words) {
  constexpr std::array other_jobs{"-P", "-dM", "-M", "-MM", "-fsyntax-only", "-emit-pch", "--precompile"};
  Command command;
  std::string language;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const std::string& word = words[i];
    const bool has_value = takes_value(word) && i + 1 < words.size();
    const std::string& last = words[has_value ? ++i : i];
    if (std::ranges::find(other_jobs, last) != other_jobs.end() && (!has_value || word == "-Xclang"))
      return {};
    if (word.starts_with("-x")) language = has_value ? last : word.substr(2);
    if (!word.starts_with('-')) {
      const bool is_source = language.empty() || language == "none" ? is_source_argument(word)
                                                                    : language == "c" || language == "c++";
      if (!is_source) continue;
      command.sources.push_back(i);
    }
    if (is_about_output(word)) continue;
    command.recorded.push_back(word);
    if (has_value) command.recorded.push_back(last);
  }
  return command;
}

}  // namespace

std::vector<CompilerArguments> clang_commands(const CompilerArguments& given, const std::string& folder,
                                              const std::string& note_header) {
  const CompilerArguments words = with_response_files(given);
  Command command = read_command(words);
  std::vector<CompilerArguments> commands;
  if (command.sources.size() > 1 && std::ranges::count(words, "-c") != 0 &&
      std::ranges::count(words, "-o") == 0) {
    for (const std::size_t source : command.sources) {
      CompilerArguments alone;
      for (std::size_t i = 0; i < words.size(); ++i) {
        if (i == source || !std::ranges::binary_search(command.sources, i)) alone.push_back(words[i]);
      }
      append(commands, clang_commands(alone, folder, note_header));
    }
    return commands;
  }

  CompilerArguments added{"--start-no-unused-arguments", entry_room_flag};
  command.recorded.insert(command.recorded.begin(), folder);
  if (!command.sources.empty())
    append(added, {"-D__ARA_COMMAND=\"" + encode_words(command.recorded) + '"', "-include", note_header});
  added.emplace_back("--end-no-unused-arguments");
  // After the user's, since only the first -include can stand for a precompiled header.
  CompilerArguments& all = commands.emplace_back(given);
  all.insert(std::ranges::find(all, "--"), added.begin(), added.end());
  return commands;
}

}  // namespace ara::cc
