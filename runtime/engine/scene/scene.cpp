#include "runtime/engine/scene/scene.hpp"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "runtime/base/json_text/document.hpp"
#include "runtime/engine/scene/check.hpp"
#include "runtime/engine/scene/format.hpp"

namespace ara {
namespace {

Scene read_document(const Document& document, const Layouts& layouts, ValueReader& reader) {
  return document.root() ? read_contents(*document.root(), cached_finder(layouts), reader) : Scene{};
}

void check_parents(const Scene& scene, ValueReader& reader) {
  std::unordered_map<std::uint64_t, std::uint64_t> parents;
  for (const SceneEntity& entity : scene.entities) {
    const NamedValue* parent = find_part(entity.components, "ara::Parent");
    if (parent) parents[entity.id] = parent->value.items.at(0).as<std::uint64_t>();
  }
  for (std::size_t i = 0; i < scene.entities.size() && !parents.empty(); ++i) {
    std::unordered_set<std::uint64_t> chain;
    std::uint64_t id = scene.entities[i].id;
    while (const auto link = parents.extract(id)) {
      chain.insert(id);
      id = link.mapped();
    }
    if (!chain.contains(id)) continue;
    const ValueReader::Step list(reader, "entities");
    const ValueReader::Step entity(reader, i);
    reader.complain("a cycle of parents at the id " + std::to_string(id));
  }
}

std::unordered_set<std::uint64_t> ids_in(const Document& document) {
  std::unordered_set<std::uint64_t> ids;
  const Json* entities = document.root() ? member(*document.root(), "entities") : nullptr;
  if (!entities) return ids;
  for (const Json& entity : *entities) {
    if (const Json* id = member(entity, "id")) ids.insert(as_count(*id).value_or(0));
  }
  return ids;
}

}  // namespace

const NamedValue* find_part(const std::vector<NamedValue>& parts, const std::string& type_name) {
  const auto found =
      std::ranges::find_if(parts, [&](const NamedValue& part) { return part.layout->name == type_name; });
  return found == parts.end() ? nullptr : &*found;
}

SceneReading read_scene(const Layouts& layouts, const FileSource& files, const std::string& path) {
  FileContents file = fetch(files, path);
  if (!file.bytes) return {.diagnostics = {{.where = {path}, .message = "the scene " + file.error}}};

  SceneReading reading{std::move(*file.bytes)};
  const Document document(path, reading.text);
  const std::unordered_set<std::uint64_t> ids = ids_in(document);
  std::map<std::string, std::string> asset_errors;
  ValueReader reader;
  reader.check_entity = [&](std::uint64_t id) {
    if (!ids.contains(id)) reader.complain("no entity in this scene has the id " + std::to_string(id));
  };
  reader.check_asset = [&](const std::string& asset) {
    const auto [entry, is_new] = asset_errors.try_emplace(asset);
    if (is_new) entry->second = fetch(files, asset).error;
    if (!entry->second.empty()) reader.complain("the asset " + entry->second);
  };
  reading.scene = read_document(document, layouts, reader);
  check_parents(reading.scene, reader);
  reading.diagnostics = document.diagnose(reader.problems());
  return reading;
}

Scene reread_scene(const Layouts& layouts, std::string_view text) {
  ValueReader reader;
  return read_document(Document("", text), layouts, reader);
}

std::vector<Diagnostic> check_scene(const Schema& schema, const FileSource& files, const std::string& path) {
  return read_scene(Layouts(schema.types), files, path).diagnostics;
}

}  // namespace ara
