#include "runtime/data/json/document.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <sstream>

#include "runtime/base/support/files.hpp"

namespace ara {
namespace {

constexpr std::size_t longest_line_shown = 200;
constexpr std::size_t most_repeated_keys = 20;

/// Goes through the text without building anything: finds syntax errors, deep nesting and where paths lie.
class Scanner : public Json::json_sax_t {
 public:
  std::map<JsonPath, std::size_t> offsets;           // Those that are here at the start are looked for.
  std::map<std::size_t, std::string> repeated_keys;  // By offset.
  std::string error;
  std::size_t error_offset = 0;

  explicit Scanner(std::string_view text) : text_(text), stream_(std::string(text)) {}

  bool scan() { return Json::sax_parse(stream_, this, Json::input_format_t::json, true, true); }

  bool null() override { return value(); }
  bool boolean(bool) override { return value(); }
  bool number_integer(number_integer_t) override { return value(); }
  bool number_unsigned(number_unsigned_t) override { return value(); }
  bool number_float(number_float_t, const string_t&) override { return value(); }
  bool string(string_t&) override { return value(); }
  bool binary(binary_t&) override { return value(); }
  bool start_object(std::size_t) override { return open(std::nullopt); }
  bool start_array(std::size_t) override { return open(0); }
  bool end_object() override { return close(); }
  bool end_array() override { return close(); }

  bool key(string_t& name) override {
    path_.back() = name;
    if (!keys_.back().insert(name).second && repeated_keys.size() < most_repeated_keys)
      repeated_keys.emplace(token_start(), name);
    return note();
  }

  bool parse_error(std::size_t position, const std::string&, const Json::exception& exception) override {
    const std::string_view what = exception.what();
    const std::size_t cause = what.find(" - ");  // What comes before is the library's code and the place.
    error = what.substr(cause == std::string_view::npos ? what.find(' ') + 1 : cause + 3, longest_line_shown);
    error_offset = position - 1;
    return false;
  }

 private:
  bool value() {
    if (next_indices_.empty()) return note();
    if (!next_indices_.back()) return advance();  // A member's place is that of its key.
    path_.back() = std::to_string((*next_indices_.back())++);
    return note();
  }

  bool open(std::optional<std::size_t> first_index) {
    value();
    path_.emplace_back();
    keys_.emplace_back();
    next_indices_.push_back(first_index);
    if (path_.size() <= deepest_document) return true;
    error = "it nests deeper than " + std::to_string(deepest_document) + " levels";
    error_offset = read_ - 1;
    return false;
  }

  bool close() {
    path_.pop_back();
    keys_.pop_back();
    next_indices_.pop_back();
    return advance();
  }

  bool note() {
    if (const auto wanted = offsets.find(path_); wanted != offsets.end()) {
      wanted->second = token_start();
    }
    return advance();
  }

  std::size_t token_start() const { return text_.find_first_not_of(" \t\r\n,:", read_); }

  bool advance() {
    read_ = static_cast<std::size_t>(stream_.rdbuf()->pubseekoff(0, std::ios::cur, std::ios::in));
    return true;
  }

  std::string_view text_;
  std::istringstream stream_;
  std::size_t read_ = 0;  // The end of the last token.
  JsonPath path_;
  std::vector<std::set<std::string>> keys_;
  std::vector<std::optional<std::size_t>> next_indices_;  // Empty for an object.
};

}  // namespace

Document::Document(std::string file, std::string_view text) : file_(std::move(file)), text_(text) {
  if (text.size() > largest_file) {
    syntax_error_ = Diagnostic{.where = {file_}, .message = "the file is larger than 1 GiB"};
    return;
  }
  if (text_.starts_with("\xEF\xBB\xBF")) text_.remove_prefix(3);  // An editor counts no column for it.
  Scanner scanner(text_);
  if (scanner.scan()) {
    root_ = Json::parse(text_, nullptr, true, true);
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
  Scanner scanner(text_);
  for (const Problem& problem : problems) scanner.offsets[problem.path] = 0;
  scanner.scan();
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
