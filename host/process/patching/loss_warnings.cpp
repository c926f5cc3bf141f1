#include "host/process/patching/loss_warnings.hpp"

namespace ara::host {

std::vector<Diagnostic> loss_warnings(const Migration& migration) {
  std::vector<Diagnostic> warnings;
  if (migration.count == 0) return warnings;
  const auto warn = [&](const std::string& what, const std::string& otherwise) {
    warnings.push_back(
        {.severity = Severity::warning,
         .code = Code::values_lost,
         .message = migration.type + " lost " + what + ". Undo the edit to get them back" + otherwise});
  };
  // A nested field is listed by its path, such as "hand.count".
  const auto marker = [](const std::string& path) {
    return "ARA_FORMERLY(\"" + path.substr(path.rfind('.') + 1) + "\")";
  };
  for (const std::string& field : migration.dropped)
    warn("the values of the removed field " + field,
         ". To rename a field, mark the new one " + marker(field));
  for (const std::string& field : migration.defaulted)
    warn("the values of " + field + ", whose type changed",
         ". To convert them, mark the field " + marker(field));
  for (const std::string& values : migration.lost_values) warn("some values: " + values, "");
  return warnings;
}

}  // namespace ara::host
