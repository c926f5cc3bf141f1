#include "runtime/base/json_text/json_text.hpp"

#include <stdexcept>

#include "runtime/base/json_text/scanner.hpp"

namespace ara {

OrderedJson parse_json(std::string_view text) {
  constexpr JsonRules request_rules{.deepest = 512};
  JsonScanner scanner(text);
  if (scanner.scan(request_rules)) return OrderedJson::parse(text);
  throw std::invalid_argument("not valid JSON: " + scanner.error + " (at byte " +
                              std::to_string(scanner.error_offset + 1) + ")");
}

}  // namespace ara
