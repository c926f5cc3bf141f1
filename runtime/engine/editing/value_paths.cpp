#include "runtime/engine/editing/value_paths.hpp"

#include <ara/entity.hpp>

#include "runtime/base/support/count.hpp"
#include "runtime/data/migration/assign.hpp"
#include "runtime/data/schema/names.hpp"
#include "runtime/data/value/object.hpp"

namespace ara {
namespace {

/// As far down a path as objects have addresses of their own, and the rest of the path.
struct Spot {
  const Layout* layout = nullptr;
  void* address = nullptr;
  JsonPath rest;
};

struct ElementAddress {
  std::size_t alternative = 0;
  const void* element = nullptr;
  const void* mapped = nullptr;
};

std::vector<ElementAddress> elements_at(const Layout& layout, const void* at) {
  std::vector<ElementAddress> all;
  const auto add = [](void* list, std::size_t index, const void* element, const void* mapped) {
    static_cast<decltype(all)*>(list)->push_back({index, element, mapped});
  };
  layout.visit(at, add, &all);
  return all;
}

const void* address_below(const Layout& layout, const char* at, const std::string& key) {
  const std::uint64_t index = parse_count(key).value_or(UINT64_MAX);
  if (layout.kind == TypeKind::record) {
    const schema::Field* field = find_named(layout.fields, key);
    return field->bit_width == 0 ? at + field->offset : nullptr;
  }
  if (layout.kind == TypeKind::array)
    return index < layout.count ? at + index * layout.element().size : nullptr;
  if (!layout.visit) return nullptr;
  const std::vector<ElementAddress> all = elements_at(layout, at);
  // A vector<bool> has no addresses.
  if (layout.kind == TypeKind::sequence && layout.element().kind != TypeKind::boolean)
    return index < all.size() ? all[index].element : nullptr;
  for (const auto& [alternative, element, mapped] : all) {
    if (layout.kind == TypeKind::variant && alternative_name(layout, alternative) == key) return element;
    if (layout.kind == TypeKind::map && layout.element().kind == TypeKind::string &&
        *static_cast<const std::string*>(element) == key)
      return mapped;
  }
  return nullptr;
}

Spot locate(const Layout& root, void* object, std::span<const std::string> path, std::size_t leave) {
  Spot spot{&root, object};
  while (!path.empty()) {
    if (&without_optional(*spot.layout) != spot.layout) {
      const std::vector<ElementAddress> held = elements_at(*spot.layout, spot.address);
      if (held.empty()) break;
      spot = {&spot.layout->element(), const_cast<void*>(held[0].element)};
    }
    const Layout* inner = path.size() > leave ? layout_below(*spot.layout, path[0]) : nullptr;
    const void* address =
        inner ? address_below(*spot.layout, static_cast<char*>(spot.address), path[0]) : nullptr;
    if (!address) break;
    spot = {inner, const_cast<void*>(address)};
    path = path.subspan(1);
  }
  spot.rest.assign(path.begin(), path.end());
  return spot;
}

Value checked_value(const std::string& subject, const Layout& layout, const Json& json) {
  ValueReader reader;
  reader.reads_snapshot = true;  // An undo may have fields that an edit has removed since.
  Value value = reader.read(subject, layout, json);
  reader.require_success();
  return value;
}

/// The old elements live until the new ones have taken their native fields.
bool resize_sequence(const Spot& spot, const std::optional<Json>& json) {
  const Layout& layout = *spot.layout;
  const std::uint64_t index = parse_count(spot.rest[0]).value_or(UINT64_MAX);
  if (index >= elements_at(layout, spot.address).size() + (json ? 1 : 0)) return false;
  const Value added = json ? checked_value("the element", layout.element(), *json) : Value();
  const Object old(layout);
  layout.swap(old.get(), spot.address);
  Value all = read_value(layout, old.get());
  const auto place = all.items.begin() + static_cast<std::ptrdiff_t>(index);
  json ? all.items.insert(place, added) : all.items.erase(place);
  Assigner(Natives::take).assign(layout, spot.address, all);
  return true;
}

}  // namespace

JsonPath path_of_pointer(const std::string& pointer) {
  try {
    JsonPath path;
    for (Json::json_pointer rest(pointer); !rest.empty(); rest.pop_back()) path.push_back(rest.back());
    return {path.rbegin(), path.rend()};
  } catch (const Json::exception&) {
    throw std::runtime_error(pointer + R"( is not a JSON Pointer, which is like "/cargo/2/mass")");
  }
}

std::string pointer_of(std::span<const std::string> path) {
  Json::json_pointer pointer;
  for (const std::string& key : path) pointer.push_back(key);
  return pointer.to_string();
}

const Layout& without_optional(const Layout& layout) {
  const bool is_plain = layout.kind == TypeKind::optional && layout.element().kind != TypeKind::optional;
  return is_plain ? layout.element() : layout;
}

const Layout* layout_below(const Layout& layout, const std::string& key) {
  if (layout.kind == TypeKind::record) {
    const schema::Field* field = find_named(layout.fields, key);
    return field ? layout.field_layouts[field - layout.fields.data()] : nullptr;
  }
  if (layout.kind == TypeKind::map)
    return layout.element().kind == TypeKind::string ? &layout.element(1) : nullptr;
  for (std::size_t i = 0; i < layout.element_layouts.size() && layout.kind != TypeKind::enumeration; ++i) {
    if (layout.kind != TypeKind::variant || alternative_name(layout, i) == key) return &layout.element(i);
  }
  return nullptr;
}

bool has_entries(const Layout& layout) {
  return layout.kind == TypeKind::map && layout.element().kind != TypeKind::string;
}

ValuePart part_at(const Layout& root, std::span<const std::string> path) {
  ValuePart part{&root};
  for (; part.layout && !path.empty(); path = path.subspan(1)) {
    const Layout& own = without_optional(*part.layout);
    part = part.is_entry      ? ValuePart{&own.element(path[0] == "0" ? 0 : 1)}
           : has_entries(own) ? ValuePart{&own, true}
                              : ValuePart{layout_below(own, path[0])};
  }
  return part;
}

const Json* find_in(const Json& root, std::span<const std::string> path) {
  const Json* at = &root;
  for (const std::string& key : path) {
    const std::uint64_t index = parse_count(key).value_or(UINT64_MAX);
    if (at->is_array() ? index >= at->size() : !at->contains(key)) return nullptr;
    at = at->is_array() ? &(*at)[index] : &(*at)[key];
  }
  return at;
}

Json* find_in(Json& root, std::span<const std::string> path) {
  return const_cast<Json*>(find_in(std::as_const(root), path));
}

bool change_in(Json& root, std::span<const std::string> path, const std::optional<Json>& value, bool is_new) {
  Json* old = find_in(root, path);
  if (value && !is_new && old) *old = *value;
  if (path.empty() || (value && !is_new) || (!value && !old)) return old != nullptr;
  Json* parent = find_in(root, path.first(path.size() - 1));
  if (parent && parent->is_object()) {
    if (value) {
      (*parent)[path.back()] = *value;
    } else {
      parent->erase(path.back());
    }
    return true;
  }
  const std::uint64_t index = parse_count(path.back()).value_or(UINT64_MAX);
  if (!parent || !parent->is_array() || index > parent->size()) return false;
  const auto place = parent->begin() + static_cast<std::ptrdiff_t>(index);
  value ? parent->insert(place, *value) : parent->erase(place);
  return true;
}

std::optional<Json> read_at(const Layout& layout, void* object, std::span<const std::string> path) {
  const Spot spot = locate(layout, object, path, 0);
  const Json whole = to_json(read_value(*spot.layout, spot.address));
  const Json* found = find_in(whole, spot.rest);
  return found ? std::optional<Json>(std::in_place, *found) : std::nullopt;
}

std::size_t count_at(const Layout& layout, void* object, std::span<const std::string> path) {
  const Spot spot = locate(layout, object, path, 0);
  if (spot.rest.empty() && spot.layout->kind == TypeKind::sequence)
    return elements_at(*spot.layout, spot.address).size();
  return read_at(layout, object, path).value_or(Json()).size();
}

bool write_at(const Layout& layout, void* object, std::span<const std::string> path,
              const std::optional<Json>& value, bool is_new) {
  const bool resizes = is_new || !value;
  const Spot spot = locate(layout, object, path, resizes ? 1 : 0);
  if (resizes && spot.layout->kind == TypeKind::sequence && spot.rest.size() == 1)
    return resize_sequence(spot, value);
  const bool is_fixed = spot.layout->kind == TypeKind::record || spot.layout->kind == TypeKind::array;
  if (resizes && (is_fixed || spot.rest.empty())) return false;
  Json whole = spot.rest.empty() ? Json() : to_json(read_value(*spot.layout, spot.address));
  const Json old = spot.layout->kind == TypeKind::set || has_entries(*spot.layout) ? whole : Json();
  if (!change_in(whole, spot.rest, value, is_new)) return false;
  if (spot.layout->kind == TypeKind::record && !spot.rest.empty())
    whole = Json::object({{spot.rest[0], whole[spot.rest[0]]}});
  const std::string subject = layout.name + pointer_of(path.first(path.size() - spot.rest.size()));
  Assigner().assign(*spot.layout, spot.address, checked_value(subject, *spot.layout, whole));
  if (old.is_null() || elements_at(*spot.layout, spot.address).size() == whole.size()) return true;
  Assigner().assign(*spot.layout, spot.address, checked_value(subject, *spot.layout, old));
  throw std::runtime_error(subject + " has that key already");
}

Json default_element(const Layout& container) {
  const Layout& element = container.element(container.kind == TypeKind::map ? 1 : 0);
  if (element.kind == TypeKind::record) return Json::object();
  if (element.kind == TypeKind::string) return "";
  if (element.kind == TypeKind::optional) return nullptr;
  if (element.kind == TypeKind::variant)
    return Json::object({{alternative_name(element, 0), default_element(element)}});
  if (element.kind == TypeKind::array || element.visit) return Json::array();
  return to_json({&element, std::string(element.size, '\0')});
}

std::optional<Json> with_entities(const ValuePart& whole, const Json& json,
                                  const std::function<std::uint64_t(std::uint64_t)>& map) {
  ValueReader lenient;
  lenient.reads_snapshot = true;
  Value value = lenient.read("", *whole.layout, whole.is_entry ? Json::array({json}) : json);
  if (!value || (whole.is_entry && value.items.empty())) return std::nullopt;
  for_each_part(value, [&](Value& part) {
    if (part.layout->kind == TypeKind::entity && part.as<Entity>())
      part = Value::of(*part.layout, Entity{map(part.as<Entity>().id)});
  });
  return std::optional<Json>(std::in_place, whole.is_entry ? to_json(value).at(0) : to_json(value));
}

}  // namespace ara
