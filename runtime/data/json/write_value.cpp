#include <algorithm>
#include <ara/entity.hpp>
#include <charconv>
#include <cmath>

#include "runtime/data/json/json.hpp"
#include "runtime/data/value/asset_paths.hpp"

namespace ara {
namespace {

Json write(const Value& value, std::size_t depth);

Json write_bytes(const std::string& bytes) {
  return Json::object({{"bytes", std::vector<unsigned char>(bytes.begin(), bytes.end())}});
}

Json write_string(const std::string& bytes) {
  const bool is_ascii = std::ranges::all_of(bytes, [](unsigned char byte) { return byte < 0x80; });
  return is_ascii || is_utf8(bytes) ? Json(bytes) : write_bytes(bytes);
}

Json write_integer(const Value& value) {
  if (value.layout->size > sizeof(std::uint64_t)) {
    const bool is_small = integer_value(*value.layout, value.as<std::uint64_t>()).bytes == value.bytes;
    if (!is_small) return write_bytes(value.bytes);
  }
  const std::uint64_t bits = integer_bits(value);
  return is_signed(*value.layout) ? Json(static_cast<std::int64_t>(bits)) : Json(bits);
}

/// Widens a float to the double with the same shortest text, so that 0.1f prints as 0.1. Falls back to the
/// exact value if that double would read back as a different float.
double shortest(float number) {
  char text[32];
  double wide = number;
  std::from_chars(text, std::to_chars(text, std::end(text), number).ptr, wide);
  return static_cast<float>(wide) == number ? wide : number;
}

template <class Real>
Json write_real(const Value& value) {
  const auto number = value.as<Real>();
  if (std::isinf(number)) return number < 0 ? "-Infinity" : "Infinity";
  if (std::isnan(number)) {
    const Real plain = std::copysign(std::numeric_limits<Real>::quiet_NaN(), number);
    const bool has_payload =
        sizeof(Real) <= sizeof(double) && Value::of(*value.layout, plain).bytes != value.bytes;
    return has_payload ? write_bytes(value.bytes) : Json(std::signbit(number) ? "-NaN" : "NaN");
  }
  if constexpr (std::is_same_v<Real, float>) return shortest(number);
  return static_cast<double>(number) == number ? Json(static_cast<double>(number)) : write_bytes(value.bytes);
}

Json write_real(const Value& value) {
  if (value.layout->size == sizeof(float)) return write_real<float>(value);
  if (value.layout->size == sizeof(double)) return write_real<double>(value);
  return is_long_double(*value.layout) ? write_real<long double>(value) : write_bytes(value.bytes);
}

Json write_enum(const Value& value) {
  const schema::Enumerator* named =
      enumerator_for(value.layout->enumerators, static_cast<std::int64_t>(integer_bits(value)));
  return named == nullptr ? write_integer(value) : Json(named->name);
}

Json write_record(const Value& value, std::size_t depth) {
  Json json = Json::object();
  for (std::size_t i = 0; i < value.items.size(); ++i) {
    if (value.items[i]) json[value.layout->fields[i].name] = write(value.items[i], depth);
  }
  return json;
}

/// Unordered containers are sorted on output, since equal worlds must give equal text.
bool is_unordered(const Value& value) { return value.layout->name.starts_with("std::unordered_"); }

Json write_list(const Value& value, std::size_t depth) {
  Json::array_t items;
  Value scratch;
  for (std::size_t i = 0; i < value.count(); ++i) items.push_back(write(value.element(i, scratch), depth));
  if (is_unordered(value)) std::ranges::sort(items, {}, to_text<Json>);
  return items;
}

Json write_map(const Value& value, std::size_t depth) {
  Json::array_t pairs;
  for (std::size_t i = 0; i < value.items.size(); i += 2) {
    pairs.push_back(Json::array({write(value.items[i], depth), write(value.items[i + 1], depth)}));
  }
  const bool as_object = value.layout->element().kind == TypeKind::string &&
                         value.layout->name.find("multimap<") > value.layout->name.find('<') &&
                         std::ranges::all_of(pairs, [](const Json& pair) { return pair[0].is_string(); });
  if (as_object) {
    Json object = Json::object();
    for (Json& pair : pairs) object[pair[0].get<std::string>()] = std::move(pair[1]);
    return object;
  }
  if (is_unordered(value)) std::ranges::sort(pairs, {}, to_text<Json>);
  return pairs;
}

Json write_optional(const Value& value, std::size_t depth) {
  if (value.items.empty()) return nullptr;
  Json inner = write(value.items[0], depth);
  return value.layout->element().kind == TypeKind::optional ? Json::array({std::move(inner)}) : inner;
}

Json write(const Value& value, std::size_t depth) {
  if (!value) return nullptr;
  if (++depth > deepest_value) {
    throw std::runtime_error("a " + value.layout->name + " nests deeper than " +
                             std::to_string(deepest_value) + " levels");
  }
  switch (value.layout->kind) {
    case TypeKind::boolean:
      return integer_bits(value) != 0;
    case TypeKind::signed_integer:
    case TypeKind::unsigned_integer:
      return write_integer(value);
    case TypeKind::floating:
      return write_real(value);
    case TypeKind::enumeration:
      return write_enum(value);
    case TypeKind::string:
      return write_string(value.bytes);
    case TypeKind::entity:
      return value.as<Entity>().id;
    case TypeKind::handle:
      return write_string(asset_path(value.as<std::uint32_t>()));
    case TypeKind::record:
      return write_record(value, depth);
    case TypeKind::array:
    case TypeKind::sequence:
    case TypeKind::set:
      return write_list(value, depth);
    case TypeKind::map:
      return write_map(value, depth);
    case TypeKind::optional:
      return write_optional(value, depth);
    case TypeKind::variant:
      if (value.items.empty()) return nullptr;
      return Json::object(
          {{alternative_name(*value.layout, value.alternative), write(value.items[0], depth)}});
    case TypeKind::opaque:
      break;
  }
  return write_bytes(value.bytes);
}

bool has_packed_part(const Value& value) {
  return value.is_packed() || std::ranges::any_of(value.items, has_packed_part);
}

void stream(const Value& value, std::size_t depth, const TextSink& sink);

void stream_list(const Value& list, std::size_t depth, const TextSink& sink) {
  const Layout& element = list.layout->element();
  const bool is_integer =
      element.kind == TypeKind::signed_integer || element.kind == TypeKind::unsigned_integer;
  Value scratch;
  for (std::size_t i = 0; i < list.count(); ++i) {
    std::array<char, 32> text{i == 0 ? '[' : ','};
    char* end = text.data() + 1;
    if (!list.is_packed() || !is_integer) {
      sink({text.data(), end});
      stream(list.element(i, scratch), depth, sink);
      continue;
    }
    const std::uint64_t bits =
        load_bits(list.bytes.data() + i * element.size, {0, element.size * 8}, is_signed(element));
    char* const limit = text.data() + text.size();
    end = (is_signed(element) ? std::to_chars(end, limit, static_cast<std::int64_t>(bits))
                              : std::to_chars(end, limit, bits))
              .ptr;
    sink({text.data(), end});
  }
  sink("]");
}

void stream(const Value& value, std::size_t depth, const TextSink& sink) {
  if (depth >= deepest_value || !has_packed_part(value)) return sink(to_text(write(value, depth)));
  const TypeKind kind = value.layout->kind;
  if (kind == TypeKind::array || kind == TypeKind::sequence) return stream_list(value, depth + 1, sink);
  if (kind != TypeKind::record) return sink(to_text(write(value, depth)));
  std::map<std::string_view, const Value*> fields;
  for (std::size_t i = 0; i < value.items.size(); ++i) {
    if (value.items[i]) fields[value.layout->fields[i].name] = &value.items[i];
  }
  const char* separator = "{";
  for (const auto& [name, field] : fields) {
    sink(std::exchange(separator, ",") + to_text(Json(name)) + ":");
    stream(*field, depth + 1, sink);
  }
  sink("}");
}

}  // namespace

Json to_json(const Value& value) { return write(value, 0); }

void write_json(const Value& value, const TextSink& sink) { stream(value, 0, sink); }

std::string alternative_name(const Layout& variant, std::size_t index) {
  const std::string& name = variant.elements[index];
  const bool is_first = std::ranges::find(variant.elements, name) == variant.elements.begin() + index;
  return is_first ? name : name + "#" + std::to_string(index);
}

}  // namespace ara
