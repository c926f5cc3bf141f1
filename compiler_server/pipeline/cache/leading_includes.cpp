#include "compiler_server/pipeline/cache/leading_includes.hpp"

#include <algorithm>
#include <array>
#include <filesystem>
#include <utility>

#include "compiler_server/jobs/unit.hpp"
#include "compiler_server/worker/directives/directives.hpp"
#include "runtime/base/project_paths/project_layout.hpp"
#include "runtime/base/support/words.hpp"

namespace ara::server {
namespace {

bool is_header_name(std::string_view operand) {
  return operand.size() > 2 && ((operand.front() == '<' && operand.back() == '>') ||
                                (operand.front() == '"' && operand.back() == '"'));
}

/// Tells an include guard from a macro that configures later headers, such as _GNU_SOURCE.
bool looks_like_guard(std::string_view macro) {
  while (macro.ends_with('_')) macro.remove_suffix(1);
  return ends_with_any(macro, std::array{"_H", "_HH", "_HPP", "_HXX", "_h", "_hpp", "_INCLUDED"});
}

bool opens_guard(const std::vector<Directive>& list) {
  return list.size() >= 2 && list[0].name == "ifndef" && list[1].name == "define" &&
         list[0].operand == list[1].operand && looks_like_guard(list[0].operand);
}

class Scan {
 public:
  Scan(Workspace& workspace, const std::vector<std::string>& arguments) : workspace_(workspace) {
    for (const std::string& argument : arguments) {
      if (argument.starts_with("-I")) folders_.push_back(argument.substr(2));
    }
  }

  /// Collects the file's leading includes. True if it has nothing else, so its includer's scan can go on.
  bool read(const std::string& path) {
    if (!seen_.insert(path).second) return true;
    const auto [list, is_whole_file] = leading_directives(workspace_.contents(path).text);
    const bool guarded = !is_source(path) && opens_guard(list);
    for (const Directive& directive : std::span(list).subspan(guarded ? 2 : 0)) {
      if (directive.name == "endif") return guarded && is_whole_file && &directive == &list.back();
      const bool is_pragma_once = directive.name == "pragma" && directive.operand == "once";
      if (!is_pragma_once && !(directive.name == "include" && include(directive.operand, path))) return false;
    }
    return is_whole_file;
  }

  const std::vector<std::string>& found() const { return found_; }

 private:
  bool include(std::string_view written, const std::string& includer) {
    if (!is_header_name(written)) return false;
    const std::string name(written.substr(1, written.size() - 2));
    if (name == components_header) return include("<ara/ara.hpp>", includer);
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

Preamble preamble_of(const std::string& source) {
  Preamble preamble;
  int depth = 0;
  bool has_included = false;
  std::size_t cuts_wanted = 0;
  for (const auto& [name, header, begin, end] : leading_directives(source).list) {
    depth += name.starts_with("if") - (name == "endif");
    if (name == "include") {
      has_included = true;
      if (!header.starts_with('<') || !is_standard_header(header)) cuts_wanted = preamble.cuts.size() + 1;
    } else if (!name.starts_with("if") && !name.starts_with("el") && name != "endif" && name != "define" &&
               name != "undef" && name != "pragma") {
      break;
    }
    if (depth < 0 || (source[end - 1] != '\n' && source[end - 1] != '\r')) break;
    preamble.directives.append(source, begin, end - begin);
    if (depth == 0 && std::exchange(has_included, false))
      preamble.cuts.push_back({preamble.directives.size(), end});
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
