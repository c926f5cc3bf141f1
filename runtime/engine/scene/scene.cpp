#include "runtime/engine/scene/scene.hpp"

#include <algorithm>
#include <unordered_set>

#include "runtime/base/json_text/document.hpp"
#include "runtime/engine/scene/check.hpp"
#include "runtime/engine/scene/format.hpp"

namespace ara {
namespace {

Scene read_document(const Document& document, const Layouts& layouts, ValueReader& reader) {
  std::map<std::pair<std::string, bool>, LayoutPtr> found;
  const auto find = [&](const std::string& name, bool resource) {
    LayoutPtr& layout = found[{name, resource}];
    return layout ? layout : layout = layouts.find(name, resource);
  };
  return document.root() ? read_contents(*document.root(), find, reader) : Scene{};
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
