#include "compiler_server/pipeline/cache/leading_includes.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <filesystem>
#include <utility>

#include "compiler_server/jobs/unit.hpp"
#include "runtime/base/project_paths/project_layout.hpp"

namespace ara::server {
namespace {

/// Reads a file's first directives. Whatever it does not understand, it leaves unread.
class Directives {
 public:
  explicit Directives(std::string_view text) : rest_(text) { take("\xEF\xBB\xBF"); }

  bool at_end() {
    skip_blanks();
    return rest_.empty();
  }

  /// The next directive's name; empty if something else comes first.
  std::string_view next() {
    skip_blanks();
    return take("#") ? word() : std::string_view();
  }

  std::string_view word() {
    skip_spaces();
    const auto* end =
        std::ranges::find_if(rest_, [](unsigned char c) { return std::isalnum(c) == 0 && c != '_'; });
    return advance(end - rest_.begin());
  }

  /// With its brackets or quotes; empty if it has neither.
  std::string_view header_name() {
    skip_spaces();
    if (!rest_.starts_with('<') && !rest_.starts_with('"')) return {};
    const std::size_t end = rest_.find_first_of(rest_.front() == '<' ? ">\n" : "\"\n", 1);
    return end == std::string_view::npos || rest_[end] == '\n' ? std::string_view() : advance(end + 1);
  }

  /// From where a directive's name has been read. False if the line may go on in a way that this cannot
  /// follow.
  bool finish_line() {
    for (bool continued = true; continued;) {
      const std::string_view line = advance(rest_.find_first_of("\r\n"));
      const std::size_t comment = line.rfind("/*");
      if (comment != std::string_view::npos && line.find("*/", comment + 2) == std::string_view::npos)
        return false;
      if (line.find("R\"") != std::string_view::npos) return false;
      const std::size_t last = line.find_last_not_of(" \t");
      continued = last != std::string_view::npos && line[last] == '\\';
      if (!take("\r\n") && advance(1).empty()) return false;
    }
    return true;
  }

  const char* position() const { return rest_.data(); }

 private:
  std::string_view advance(std::size_t count) {
    const std::string_view passed = rest_.substr(0, count);
    rest_.remove_prefix(passed.size());
    return passed;
  }

  bool take(std::string_view text) { return rest_.starts_with(text) && !advance(text.size()).empty(); }
  void skip_spaces() { advance(rest_.find_first_not_of(" \t")); }

  void skip_blanks() {
    for (;;) {
      advance(rest_.find_first_not_of(" \t\r\n"));
      const std::string_view line = rest_.substr(0, rest_.find_first_of("\r\n"));
      if (line.starts_with("//") && !line.ends_with('\\')) {
        advance(line.size());
      } else if (line.starts_with("/*") && rest_.find("*/", 2) != std::string_view::npos) {
        advance(rest_.find("*/", 2) + 2);
      } else {
        return;
      }
    }
  }

  std::string_view rest_;
};

/// As opposed to a macro that configures the headers after it, such as _GNU_SOURCE.
bool looks_like_guard(std::string_view macro) {
  while (macro.ends_with('_')) macro.remove_suffix(1);
  return std::ranges::any_of(std::array{"_H", "_HH", "_HPP", "_HXX", "_h", "_hpp", "_INCLUDED"},
                             [&](const char* ending) { return macro.ends_with(ending); });
}

class Scan {
 public:
  Scan(Workspace& workspace, const std::vector<std::string>& arguments) : workspace_(workspace) {
    for (const std::string& argument : arguments) {
      if (argument.starts_with("-I")) folders_.push_back(argument.substr(2));
    }
  }

  /// True if the file held nothing else, so that the scan can go on after it.
  bool read(const std::string& path) {
    if (!seen_.insert(path).second) return true;
    Directives file(workspace_.contents(path).text);
    for (bool first = true, guarded = false; !file.at_end(); first = false) {
      const std::string_view name = file.next();
      if (name == "ifndef" && first && !is_source(path)) {
        const std::string_view macro = file.word();
        guarded = looks_like_guard(macro) && file.next() == "define" && file.word() == macro;
        if (!guarded) return false;
      } else if (name == "endif") {
        return guarded && file.at_end();
      } else if (name == "pragma" ? file.word() != "once"
                                  : name != "include" || !include(file.header_name(), path)) {
        return false;
      }
    }
    return true;
  }

  const std::vector<std::string>& found() const { return found_; }

 private:
  bool include(std::string_view written, const std::string& includer) {
    if (written.empty()) return false;
    const std::string name(written.substr(1, written.size() - 2));
    std::vector<std::string> folders = folders_;
    if (written.front() == '"') folders.emplace(folders.begin(), parent_of(includer));
    for (const std::string& folder : folders) {
      const std::string path = resolve(folder, name);
      if (workspace_.files().contains(path)) return read(path);
      std::error_code error;
      if (std::filesystem::exists(path, error)) break;
    }
    if (written.front() == '"') return false;
    if (std::ranges::find(found_, name) == found_.end()) found_.push_back(name);
    return true;
  }

  Workspace& workspace_;
  std::vector<std::string> folders_;
  std::set<std::string> seen_;
  std::vector<std::string> found_;
};

}  // namespace

Preamble preamble_of(std::string_view source) {
  Preamble preamble;
  Directives file(source);
  int depth = 0;
  bool has_included = false;
  std::size_t cuts_wanted = 0;
  while (!file.at_end()) {
    const char* begin = file.position();
    const std::string_view name = file.next();
    depth += name.starts_with("if") - (name == "endif");
    if (name == "include") {
      const std::string_view header = file.header_name();
      has_included = true;
      if (!header.starts_with('<') || !is_standard_header(header)) cuts_wanted = preamble.cuts.size() + 1;
    } else if (!name.starts_with("if") && !name.starts_with("el") && name != "endif" && name != "define" &&
               name != "undef" && name != "pragma") {
      break;
    }
    if (depth < 0 || !file.finish_line()) break;
    preamble.directives.append(begin, file.position());
    if (depth == 0 && std::exchange(has_included, false))
      preamble.cuts.push_back(
          {preamble.directives.size(), static_cast<std::size_t>(file.position() - source.data())});
  }
  preamble.cuts.resize(std::min(cuts_wanted, preamble.cuts.size()));
  return preamble;
}

std::vector<std::string> leading_includes(Workspace& workspace, const std::string& source,
                                          const std::vector<std::string>& arguments) {
  Scan scan(workspace, arguments);
  scan.read(source);
  return scan.found();
}

}  // namespace ara::server
