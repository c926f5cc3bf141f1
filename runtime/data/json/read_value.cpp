#include <algorithm>
#include <ara/entity.hpp>
#include <cmath>

#include "runtime/base/support/suggest.hpp"
#include "runtime/data/json/json.hpp"
#include "runtime/data/schema/names.hpp"
#include "runtime/data/value/asset_paths.hpp"

namespace ara {
namespace {

constexpr std::size_t most_problems = 100;
constexpr std::size_t longest_quotation = 60;

struct Whole {
  std::uint64_t bits = 0;
  bool negative = false;
};

std::optional<Whole> as_whole(const Json& json) {
  if (json.is_number_unsigned()) return Whole{json.get<std::uint64_t>()};
  if (!json.is_number()) return std::nullopt;
  if (json.is_number_float()) {
    const auto real = json.get<double>();
    if (real != std::trunc(real) || std::abs(real) > 0x1p53) return std::nullopt;  // Inexact past 2^53.
  }
  const auto number = json.get<std::int64_t>();
  return Whole{static_cast<std::uint64_t>(number), number < 0};
}

bool is_raw_bytes(const Json& json) { return json.is_object() && json.size() == 1 && json.contains("bytes"); }

std::optional<std::string> as_bytes(const Json& json) {
  if (!is_raw_bytes(json) || !json["bytes"].is_array()) return std::nullopt;
  std::string bytes;
  for (const Json& item : json["bytes"]) {
    const std::optional<std::uint64_t> byte = as_count(item);
    if (!byte || *byte > 255) return std::nullopt;
    bytes.push_back(static_cast<char>(*byte));
  }
  return bytes;
}

std::optional<std::string> as_string(const Json& json) {
  return json.is_string() ? json.get<std::string>() : as_bytes(json);
}

template <class Named>
std::vector<std::string> names_of(const std::vector<Named>& all) {
  std::vector<std::string> names;
  for (const Named& named : all) names.push_back(named.name);
  return names;
}

}  // namespace

std::optional<double> as_real(const Json& json) {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  constexpr double nan = std::numeric_limits<double>::quiet_NaN();
  if (json.is_number()) return json.get<double>();
  if (json == "Infinity") return infinity;
  if (json == "-Infinity") return -infinity;
  if (json == "NaN") return nan;
  if (json == "-NaN") return -nan;
  return std::nullopt;
}

std::optional<std::uint64_t> as_count(const Json& json) {
  const std::optional<Whole> whole = as_whole(json);
  return whole && !whole->negative ? std::optional(whole->bits) : std::nullopt;
}

Value ValueReader::read(const std::string& subject, const Layout& layout, const Json& json) {
  subject_ = subject;
  subject_depth_ = path_.size();
  Value value = read_any(layout, json);
  subject_.clear();
  return value;
}

void ValueReader::complain(const std::string& message, Severity severity) {
  if (problems_.size() >= (severity == Severity::error ? most_problems : most_problems / 2)) {
    if (!std::exchange(has_left_out_, true))
      problems_.push_back(
          {path_, "there are more problems from here on, which are left out", Severity::note});
    return;
  }
  std::string about = subject_;
  for (std::size_t i = subject_depth_; !subject_.empty() && i < path_.size(); ++i) about += "." + path_[i];
  problems_.push_back({path_, about.empty() ? message : about + ": " + message, severity});
}

void ValueReader::expected(const std::string& what, const Json& got) {
  std::string quotation = got.is_structured() ? std::string("an ") + got.type_name() : to_text(got);
  if (quotation.size() > longest_quotation) quotation = "a long string";
  complain("expected " + what + ", got " + quotation);
}

void ValueReader::require_success() const {
  const auto error = std::ranges::find(problems_, Severity::error, &Problem::severity);
  if (error != problems_.end()) throw std::runtime_error(error->message);
}

Value ValueReader::mismatch(const std::string& what, const Json& got) {
  expected(what, got);
  return {};
}

Value ValueReader::read_any(const Layout& layout, const Json& json) {
  if (depth_ == deepest_value)
    return mismatch("at most " + std::to_string(deepest_value) + " levels of nesting", json);
  ++depth_;
  Value value = read_by_kind(layout, json);
  --depth_;
  return value;
}

Value ValueReader::read_by_kind(const Layout& layout, const Json& json) {
  switch (layout.kind) {
    case TypeKind::boolean:
      return json.is_boolean() ? integer_value(layout, json.get<bool>()) : mismatch("true or false", json);
    case TypeKind::signed_integer:
    case TypeKind::unsigned_integer:
      return is_raw_bytes(json) ? read_bytes(layout, json) : read_integer(layout, json, layout.size * 8);
    case TypeKind::floating:
      return is_raw_bytes(json) ? read_bytes(layout, json) : read_real(layout, json);
    case TypeKind::enumeration:
      return is_raw_bytes(json) ? read_bytes(layout, json) : read_enum(layout, json, layout.size * 8);
    case TypeKind::string:
      if (std::optional<std::string> text = as_string(json)) return {&layout, std::move(*text)};
      return mismatch("a string", json);
    case TypeKind::entity:
      return read_entity(layout, json);
    case TypeKind::handle:
      return read_handle(layout, json);
    case TypeKind::record:
      return read_record(layout, json);
    case TypeKind::array:
    case TypeKind::sequence:
    case TypeKind::set:
      return read_list(layout, json);
    case TypeKind::map:
      return read_map(layout, json);
    case TypeKind::optional:
      return read_optional(layout, json);
    case TypeKind::variant:
      return read_variant(layout, json);
    case TypeKind::opaque:
      break;
  }
  return read_bytes(layout, json);
}

Value ValueReader::read_bytes(const Layout& layout, const Json& json) {
  std::optional<std::string> bytes = as_bytes(json);
  if (bytes && bytes->size() == layout.size) return {&layout, std::move(*bytes)};
  return mismatch("{\"bytes\": [...]} with " + std::to_string(layout.size) + " numbers up to 255", json);
}

Value ValueReader::read_integer(const Layout& layout, const Json& json, std::uint64_t width) {
  const std::optional<Whole> whole = as_whole(json);
  if (!whole) return mismatch("an integer", json);
  if (!fits(whole->bits, whole->negative, is_signed(layout), std::min<std::uint64_t>(width, 64))) {
    return mismatch(std::string(is_signed(layout) ? "a signed" : "an unsigned") + " integer that fits in " +
                        std::to_string(width) + " bits",
                    json);
  }
  return integer_value(layout, whole->bits);
}

Value ValueReader::read_real(const Layout& layout, const Json& json) {
  const std::optional<double> real = as_real(json);
  if (!real) return mismatch("a number", json);
  if (layout.size == sizeof(double)) return Value::of(layout, *real);
  if (is_long_double(layout)) return Value::of(layout, static_cast<long double>(*real));
  if (layout.size != sizeof(float)) return read_bytes(layout, json);
  const auto narrow = static_cast<float>(*real);
  if (std::isinf(narrow) && !std::isinf(*real)) return mismatch("a number that fits in a float", json);
  return Value::of(layout, narrow);
}

Value ValueReader::read_enum(const Layout& layout, const Json& json, std::uint64_t width) {
  if (json.is_number()) return read_integer(layout, json, width);
  if (!json.is_string()) return mismatch("the name of a " + layout.name, json);
  const auto name = json.get<std::string>();
  if (const schema::Enumerator* enumerator = find_named(layout.enumerators, name)) {
    return integer_value(layout, static_cast<std::uint64_t>(enumerator->value));
  }
  complain(unknown_name(layout.name, name, names_of(layout.enumerators)));
  return {};
}

Value ValueReader::read_entity(const Layout& layout, const Json& json) {
  const std::optional<std::uint64_t> id = json.is_null() ? 0 : as_count(json);
  if (!id) return mismatch("an entity's id", json);
  if (*id != 0 && check_entity) check_entity(*id);
  return Value::of(layout, Entity{*id});
}

Value ValueReader::read_handle(const Layout& layout, const Json& json) {
  const std::optional<std::string> path = json.is_null() ? "" : as_string(json);
  if (!path) return mismatch("an asset's path", json);
  const std::uint32_t id = asset_path_id(*path);
  if (id != 0 && check_asset) check_asset(asset_path(id));
  return Value::of(layout, id);
}

Value ValueReader::read_record(const Layout& layout, const Json& json) {
  if (!json.is_object()) return mismatch("an object with the fields of " + layout.name, json);
  Value value{&layout};
  value.items.resize(layout.fields.size());
  for (const auto& [name, item] : json.get_ref<const Json::object_t&>()) {
    const Step step(*this, name);
    const schema::Field* field = find_named(layout.fields, name);
    if (field && field->storage == FieldStorage::data) {
      const auto index = static_cast<std::size_t>(field - layout.fields.data());
      if (field->name != name && json.contains(field->name)) continue;
      value.items[index] = read_field(*field, *layout.field_layouts[index], item);
    } else {
      complain(field ? "a transient or native field cannot be given"
                     : unknown_name("field", name, names_of(layout.fields)),
               reads_snapshot ? Severity::warning : Severity::error);
    }
  }
  return value;
}

Value ValueReader::read_field(const schema::Field& field, const Layout& layout, const Json& json) {
  if (field.bit_width == 0 || layout.kind == TypeKind::boolean) return read_any(layout, json);
  return layout.kind == TypeKind::enumeration ? read_enum(layout, json, field.bit_width)
                                              : read_integer(layout, json, field.bit_width);
}

Value ValueReader::read_list(const Layout& layout, const Json& json) {
  if (!json.is_array()) return mismatch("an array", json);
  if (layout.kind == TypeKind::array && json.size() > layout.count) {
    complain("expected at most " + std::to_string(layout.count) + " elements, got " +
             std::to_string(json.size()));
    return {};
  }
  Value value{&layout};
  const bool is_whole =
      layout.kind == TypeKind::sequence || (layout.kind == TypeKind::array && json.size() == layout.count);
  if (reads_snapshot && is_whole && layout.element().is_number() && !is_long_double(layout.element())) {
    ValueReader quiet;
    for (const Json& item : json) value.bytes += quiet.read_by_kind(layout.element(), item).bytes;
    if (quiet.problems().empty()) return value;
    value.bytes.clear();  // Read it again, to say where the mistake is.
  }
  for (const Json& item : json) {
    const Step step(*this, value.items.size());
    value.items.push_back(read_any(layout.element(), item));
  }
  return value;
}

Value ValueReader::read_map(const Layout& layout, const Json& json) {
  const bool has_string_keys = layout.element().kind == TypeKind::string;
  Value value{&layout};
  if (json.is_object() && (has_string_keys || json.empty())) {
    for (const auto& [key, item] : json.get_ref<const Json::object_t&>()) {
      const Step step(*this, key);
      value.items.push_back({&layout.element(), key});
      value.items.push_back(read_any(layout.element(1), item));
    }
    return value;
  }
  if (!json.is_array())
    return mismatch(has_string_keys ? "an object" : "an array of [key, value] pairs", json);
  for (const Json& pair : json) {
    const Step step(*this, value.items.size() / 2);
    if (!pair.is_array() || pair.size() != 2) return mismatch("a [key, value] pair", pair);
    for (std::size_t i = 0; i < 2; ++i) {
      const Step half(*this, i);
      value.items.push_back(read_any(layout.element(i), pair[i]));
    }
  }
  return value;
}

Value ValueReader::read_optional(const Layout& layout, const Json& json) {
  Value value{&layout};
  if (json.is_null()) return value;
  const bool is_nested = layout.element().kind == TypeKind::optional;
  if (is_nested && (!json.is_array() || json.size() != 1)) return mismatch("null or [value]", json);
  value.items.push_back(read_any(layout.element(), is_nested ? json[0] : json));
  return value;
}

Value ValueReader::read_variant(const Layout& layout, const Json& json) {
  Value value{&layout};
  if (json.is_null()) {
    const auto none = std::ranges::find(layout.elements, "std::monostate");
    if (none == layout.elements.end()) {
      complain("null changes nothing, as this variant has no std::monostate", Severity::warning);
    } else {
      value.alternative = static_cast<std::size_t>(none - layout.elements.begin());
      value.items.push_back({&layout.element(value.alternative)});
    }
    return value;
  }
  if (!json.is_object() || json.size() != 1)
    return mismatch("an object with one key, the alternative's type", json);
  const Step step(*this, json.begin().key());
  std::vector<std::string> names;
  for (std::size_t i = 0; i < layout.elements.size(); ++i) names.push_back(alternative_name(layout, i));
  try {
    value.alternative = find_name("alternative", json.begin().key(), names);
  } catch (const std::runtime_error& error) {
    complain(error.what());
    return {};
  }
  value.items.push_back(read_any(layout.element(value.alternative), json.front()));
  return value;
}

}  // namespace ara
