// Reads typed values from a TOML file, and reports each mistake with its place.
#pragma once

#include <toml++/toml.h>

#include <algorithm>
#include <sstream>

#include "compiler_server/project/manifest/manifest.hpp"
#include "runtime/base/support/suggest.hpp"

namespace ara::server {

class TomlFile {
 public:
  TomlFile(std::string_view text, const std::string& file, std::vector<Diagnostic>& diagnostics)
      : text_(text), file_(file), diagnostics_(diagnostics) {}

  std::optional<toml::table> parse() {
    if (text_.size() > manifest_size_limit) {
      report(Severity::error, {}, "a manifest can be at most 1 MB");
      return std::nullopt;
    }
    try {
      return toml::parse(text_);
    } catch (const toml::parse_error& error) {
      report(Severity::error, error.source().begin,
             "not valid TOML in UTF-8: " + std::string(error.description()));
      return std::nullopt;
    }
  }

  Location place(toml::source_position at) const { return {file_, at.line, at.column}; }

  void report(Severity severity, toml::source_position at, std::string message) {
    diagnostics_.push_back({.severity = severity,
                            .where = place(at),
                            .message = std::move(message),
                            .source_line = line(at.line)});
  }

 private:
  std::string line(std::uint32_t number) const {
    std::istringstream lines{std::string(text_)};
    std::string line;
    for (std::uint32_t i = 0; i < number; ++i) std::getline(lines, line);
    if (line.ends_with('\r')) line.pop_back();
    return line;
  }

  std::string_view text_;
  const std::string& file_;
  std::vector<Diagnostic>& diagnostics_;
};

/// Reads one table, which may be absent. name_unknown_keys() reports every key that was never asked for.
class TomlTable {
 public:
  TomlTable(TomlFile& document, const toml::table* table, std::string title)
      : document_(document), table_(table), title_(std::move(title)) {}

  TomlTable section(const std::string& key) {
    const toml::node* node = find(key);
    if (node != nullptr && !node->is_table()) wrong(*node, key, "a table, written [" + key + "]");
    return {document_, node != nullptr ? node->as_table() : nullptr, "[" + key + "]"};
  }

  std::vector<TomlTable> sections(const std::string& key) {
    std::vector<TomlTable> found;
    const toml::node* node = find(key);
    if (node == nullptr || (node->is_array() && node->as_array()->empty())) return found;
    if (!node->is_array_of_tables()) {
      wrong(*node, key, "a list of tables, each written [[" + key + "]]");
      return found;
    }
    for (const toml::node& item : *node->as_array())
      found.emplace_back(document_, item.as_table(), "[[" + key + "]]");
    return found;
  }

  Setting text(const std::string& key) {
    const toml::node* node = find(key);
    if (node == nullptr) return {};
    if (!node->is_string()) wrong(*node, key, "text in quotes");
    return setting(*node);
  }

  Setting required_text(const std::string& key) {
    Setting found = text(key);
    if (found.text.empty() && !has_other_type(key, toml::node_type::string)) missing(key);
    return found;
  }

  std::vector<Setting> list(const std::string& key) {
    std::vector<Setting> found;
    const toml::node* node = find(key);
    if (node == nullptr) return found;
    if (!node->is_array()) {
      wrong(*node, key, R"(a list, such as ["one", "two"])");
      return found;
    }
    for (const toml::node& item : *node->as_array()) {
      found.push_back(setting(item));
      if (found.back().text.empty()) wrong(item, key, "a list of texts in quotes, none of them empty");
    }
    return found;
  }

  std::vector<Setting> required_list(const std::string& key) {
    std::vector<Setting> found = list(key);
    if (found.empty() && !has_other_type(key, toml::node_type::array)) missing(key);
    return found;
  }

  void read(const std::string& key, bool& value) {
    const toml::node* node = find(key);
    if (node == nullptr) return;
    if (!node->is_boolean()) wrong(*node, key, "true or false, without quotes");
    value = node->value_or(value);
  }

  void read(const std::string& key, double& value, double least, double most) {
    const toml::node* node = find(key);
    if (node == nullptr) return;
    const std::optional<double> number = node->is_number() ? node->value<double>() : std::nullopt;
    if (number && *number >= least && *number <= most) {
      value = *number;
      return;
    }
    std::ostringstream range;
    range << "a number from " << least << " to " << most << (node->is_string() ? ", without quotes" : "");
    wrong(*node, key, range.str());
  }

  Location place() const { return document_.place(position()); }

  void name_unknown_keys() {
    if (table_ == nullptr) return;
    for (const auto& [key, value] : *table_) {
      if (std::ranges::find(known_, key.str()) != known_.end()) continue;
      const std::string kind = title_.empty() ? "section" : title_ + " key";
      document_.report(Severity::warning, key.source().begin, unknown_name(kind, key.str(), known_));
    }
  }

 private:
  const toml::node* find(const std::string& key) {
    known_.push_back(key);
    return table_ != nullptr ? table_->get(key) : nullptr;
  }

  bool has_other_type(const std::string& key, toml::node_type type) const {
    return table_ != nullptr && table_->contains(key) && table_->get(key)->type() != type;
  }

  toml::source_position position() const {
    return table_ != nullptr ? table_->source().begin : toml::source_position{1, 1};
  }

  Setting setting(const toml::node& node) const {
    return {node.value_or(std::string()), document_.place(node.source().begin)};
  }

  void missing(const std::string& key) {
    document_.report(Severity::error, position(), title_ + " needs a '" + key + "'");
  }

  void wrong(const toml::node& node, const std::string& key, const std::string& wanted) {
    document_.report(Severity::error, node.source().begin, "'" + key + "' must be " + wanted);
  }

  TomlFile& document_;
  const toml::table* table_;
  std::string title_;
  std::vector<std::string> known_;
};

}  // namespace ara::server
