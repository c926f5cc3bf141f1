#include "runtime/data/json/types.hpp"

#include <algorithm>
#include <array>

namespace ara {
namespace {

constexpr std::array kind_names = {"boolean", "signed",   "unsigned", "floating", "enum",     "string",
                                   "entity",  "handle",   "struct",   "array",    "sequence", "set",
                                   "map",     "optional", "variant",  "opaque"};
static_assert(kind_names.size() == static_cast<std::size_t>(TypeKind::opaque) + 1);

Json describe(const Layout& layout) {
  Json json{{"kind", name_of(layout.kind)}, {"size", layout.size}};
  for (const schema::Field& field : layout.fields) {
    if (field.storage == FieldStorage::data) json["fields"].push_back(Json::array({field.name, field.type}));
  }
  for (const schema::Enumerator& enumerator : layout.enumerators) {
    json["enumerators"].push_back(Json::array({enumerator.name, enumerator.value}));
  }
  if (!layout.elements.empty()) json["elements"] = layout.elements;
  if (layout.kind == TypeKind::array) json["count"] = layout.count;
  // The hash is written as a string, so that it survives tools that read every number as a double.
  if (layout.kind == TypeKind::opaque) json["definition"] = std::to_string(layout.definition);
  return json;
}

std::uint64_t read_size(const Json& json) {
  const std::optional<std::uint64_t> count = as_count(json);
  if (!count) throw std::runtime_error("a size is not a whole number");
  return *count;
}

schema::Type read_type(const std::string& name, const Json& json) {
  const auto kind = std::ranges::find(kind_names, json.at("kind").get<std::string>());
  if (kind == kind_names.end()) throw std::runtime_error(name + " is of an unknown kind");
  schema::Type type{.name = name,
                    .kind = static_cast<TypeKind>(kind - kind_names.begin()),
                    .size = read_size(json.at("size"))};
  for (const Json& field : json.value("fields", Json::array())) {
    type.fields.push_back({.name = field.at(0).get<std::string>(), .type = field.at(1).get<std::string>()});
  }
  for (const Json& enumerator : json.value("enumerators", Json::array())) {
    if (!enumerator.at(1).is_number_integer())
      throw std::runtime_error("an enumerator's value is not an integer");
    type.enumerators.push_back(
        {.name = enumerator[0].get<std::string>(), .value = enumerator[1].get<std::int64_t>()});
  }
  type.elements = json.value("elements", std::vector<std::string>());
  type.count = read_size(json.value("count", Json(0)));
  type.definition = std::stoull(json.value("definition", "0"));
  return type;
}

}  // namespace

const char* name_of(TypeKind kind) { return kind_names.at(static_cast<std::size_t>(kind)); }

Json describe_types(const Layout& root) {
  Json types = Json::object();
  for (const Layout* layout : root.reachable()) types[layout->name] = describe(*layout);
  return types;
}

Layouts read_types(const Json& descriptions) {
  std::map<std::string, schema::Type> types;
  for (const auto& [name, json] : descriptions.get_ref<const Json::object_t&>())
    types[name] = read_type(name, json);
  return Layouts(types);
}

}  // namespace ara
