// Parses a JSON file that a person may have edited, and finds the line and column of each problem in it.
#pragma once

#include <optional>
#include "runtime/base/json_text/json_text.hpp"
#include "runtime/base/support/diagnostic.hpp"

namespace ara {

inline constexpr std::size_t deepest_document = 1024;

struct Problem {
  JsonPath path;
  std::string message;
  Severity severity = Severity::error;
};

class Document {
 public:
  /// The text must outlive the document.
  Document(std::string file, std::string_view text);

  /// Null if the text is not JSON.
  const Json* root() const { return syntax_error_ ? nullptr : &root_; }
  /// Returns the syntax error if there is one. Otherwise returns `problems` and the duplicate-key warnings,
  /// with their locations, in file order.
  std::vector<Diagnostic> diagnose(const std::vector<Problem>& problems) const;

 private:
  Diagnostic diagnostic_at(std::size_t offset, std::string message, Severity severity) const;

  std::string file_;
  std::string_view text_;
  Json root_;
  std::optional<Diagnostic> syntax_error_;
  std::vector<Diagnostic> warnings_;
};

}  // namespace ara
