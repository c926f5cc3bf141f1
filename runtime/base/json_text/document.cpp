#include "runtime/base/json_text/document.hpp"

#include <algorithm>

#include "runtime/base/json_text/scanner.hpp"
#include "runtime/base/support/files.hpp"

namespace ara {
namespace {

constexpr JsonRules file_rules{.deepest = deepest_document, .allows_comments = true};

}  // namespace

Document::Document(std::string file, std::string_view text) : file_(std::move(file)), text_(text) {
  if (text.size() > largest_file) {
    syntax_error_ = Diagnostic{.where = {file_}, .message = "the file is larger than 1 GiB"};
    return;
  }
  // No JSON text in UTF-8 has a zero or 0xff among its first bytes.
  if (text.substr(0, 2).find_first_of(std::string_view("\0\xff", 2)) != std::string_view::npos) {
    syntax_error_ =
        Diagnostic{.where = {file_}, .message = "the file is in UTF-16 or UTF-32; save it as UTF-8"};
    return;
  }
  if (text_.starts_with("\xEF\xBB\xBF")) text_.remove_prefix(3);  // Editors do not count the BOM as a column.
  JsonScanner scanner(text_);
  if (scanner.scan(file_rules)) {
    root_ = Json::parse(std::string_view(text_), nullptr, true, true);
    for (const auto& [offset, key] : scanner.repeated_keys) {
      warnings_.push_back(diagnostic_at(offset,
                                        "the key \"" + key.substr(0, longest_line_shown) +
                                            "\" stands twice in one object; only the last counts",
                                        Severity::warning));
    }
  } else {
    syntax_error_ = diagnostic_at(scanner.error_offset, "not valid JSON: " + scanner.error, Severity::error);
  }
}

std::vector<Diagnostic> Document::diagnose(const std::vector<Problem>& problems) const {
  if (syntax_error_) return {*syntax_error_};
  if (problems.empty()) return warnings_;
  JsonScanner scanner(text_);
  for (const Problem& problem : problems) scanner.offsets[problem.path] = 0;
  scanner.scan(file_rules);
  std::vector<Diagnostic> diagnostics = warnings_;
  for (const auto& [path, message, severity] : problems) {
    diagnostics.push_back(diagnostic_at(scanner.offsets[path], message, severity));
  }
  std::ranges::sort(diagnostics, {},
                    [](const Diagnostic& d) { return std::tie(d.where.line, d.where.column, d.message); });
  return diagnostics;
}

Diagnostic Document::diagnostic_at(std::size_t offset, std::string message, Severity severity) const {
  const std::string_view before = text_.substr(0, offset);
  const std::size_t line_start = before.rfind('\n') + 1;
  const std::string_view line =
      text_.substr(line_start, text_.find_first_of("\r\n", line_start) - line_start);
  return {.severity = severity,
          .where = {file_, static_cast<std::uint32_t>(std::ranges::count(before, '\n') + 1),
                    static_cast<std::uint32_t>(before.size() - line_start + 1)},
          .message = std::move(message),
          .source_line = std::string(line.size() <= longest_line_shown ? line : "")};
}

}  // namespace ara
