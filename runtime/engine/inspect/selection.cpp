#include "runtime/engine/inspect/selection.hpp"

#include <algorithm>
#include <array>
#include <compare>

#include "runtime/data/json/json.hpp"
#include "runtime/data/schema/names.hpp"

namespace ara {
namespace {

constexpr std::array signs{"!=", "<", "<=", ">", ">="};

/// Only two numbers, or two texts, have an order.
std::partial_ordering order_of(const Json& value, const Json& bound) {
  if (value.is_number() && bound.is_number()) return value <=> bound;
  if (const auto one = as_real(value), other = as_real(bound); one && other) return *one <=> *other;
  return value.is_string() && bound.is_string() ? value <=> bound : std::partial_ordering::unordered;
}

bool passes(const Json& value, std::string_view sign, const Json& bound) {
  if (sign == "!=") return value != bound;
  const std::partial_ordering order = order_of(value, bound);
  return (sign.ends_with('=') && std::is_eq(order)) ||
         (sign[0] == '<' ? std::is_lt(order) : std::is_gt(order));
}

}  // namespace

bool matches(const Json& value, const Json& wanted) {
  if (!wanted.is_object()) return value == wanted;
  for (const auto& [key, part] : wanted.get_ref<const Json::object_t&>()) {
    const bool is_sign = std::ranges::count(signs, key) != 0;
    if (!is_sign && (value.is_number() || value.is_boolean()))
      throw std::runtime_error("where has no comparison '" + key +
                               "': use !=, <, <=, > or >=, or a plain value");
    if (!(is_sign ? passes(value, key, part) : value.contains(key) && matches(value[key], part)))
      return false;
  }
  return true;
}

Json only_fields(const std::string& type, const Json& fields, const Json& names) {
  Json kept = Json::object();
  for (const auto& [name, value] : fields.get_ref<const Json::object_t&>()) {
    if (std::any_of(names.begin(), names.end(), [&](const Json& each) {
          const std::string given = each;
          return given == name ||
                 (given.ends_with("." + name) && abbreviates(given.substr(0, given.rfind('.')), type));
        }))
      kept[name] = value;
  }
  return kept;
}

}  // namespace ara
