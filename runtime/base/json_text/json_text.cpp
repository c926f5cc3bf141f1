#include "runtime/base/json_text/json_text.hpp"

#include <algorithm>
#include <stdexcept>

#include "runtime/base/json_text/scanner.hpp"

namespace ara {

OrderedJson parse_json(std::string_view text) {
  constexpr JsonRules request_rules{.deepest = 512};
  JsonScanner scanner(text);
  // Keeping the order of keys takes quadratic time.
  constexpr std::size_t most_ordered_keys = 500;
  if (scanner.scan(request_rules))
    return scanner.most_keys > most_ordered_keys ? OrderedJson(from_text(text)) : OrderedJson::parse(text);
  const std::string_view before = text.substr(0, scanner.error_offset);
  throw std::invalid_argument("not valid JSON: " + scanner.error + " (line " +
                              std::to_string(std::ranges::count(before, '\n') + 1) + ", column " +
                              std::to_string(before.size() - before.rfind('\n')) + ")");
}

Json from_text(std::string_view text) { return Json::parse(text); }

std::optional<Json> try_from_text(std::string_view text) {
  Json value = Json::parse(text, nullptr, /*allow_exceptions=*/false);
  if (value.is_discarded()) return std::nullopt;
  return std::optional<Json>(std::in_place, std::move(value));
}

template <class AnyJson>
std::string to_text(const AnyJson& value) {
  return value.dump(-1, ' ', false, AnyJson::error_handler_t::replace);
}
template std::string to_text(const Json&);
template std::string to_text(const OrderedJson&);

bool is_utf8(const std::string& bytes) {
  const Json text = bytes;
  return to_text(text) == text.dump(-1, ' ', false, Json::error_handler_t::ignore);
}

}  // namespace ara
