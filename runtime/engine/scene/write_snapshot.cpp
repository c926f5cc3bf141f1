#include <algorithm>

#include "runtime/base/support/files.hpp"
#include "runtime/data/json/types.hpp"
#include "runtime/engine/scene/format.hpp"
#include "runtime/engine/scene/snapshot.hpp"

namespace ara {
namespace {

template <class Entities>
Json ids_of(const Entities& entities) {
  Json ids = Json::array();
  for (const Entity entity : entities) ids.push_back(entity.id);
  return ids;
}

Json value_of(const Capture& values, std::optional<std::size_t> position) {
  Value scratch;
  return position ? to_json(values.value(*position, scratch)) : Json::object();
}

Json write_resources(const SavedWorld& world) {
  Json resources = Json::object();
  for (const SavedWorld::SavedKind& kind : world.types) {
    if (kind.role == TypeRole::resource && !kind.values.entities().empty())
      resources[kind.name] = value_of(kind.values, 0);
  }
  return resources;
}

/// Writes one entity per line, sorted by id.
std::string write_entities(const SavedWorld& world) {
  std::vector<std::pair<Entity, std::string>> lines;
  std::vector<std::size_t> positions(world.types.size());
  for (const SavedWorld::SavedTable& table : world.archetypes) {
    for (const Entity entity : table.entities) {
      Json components = Json::object();
      for (const std::size_t index : table.types) {
        const SavedWorld::SavedKind& kind = world.types[index];
        components[kind.name] = value_of(kind.values, kind.values.find(entity, positions[index]++));
      }
      lines.emplace_back(entity, to_text(components));
    }
  }
  std::ranges::sort(lines, {}, &std::pair<Entity, std::string>::first);
  std::string text;
  for (const auto& [entity, components] : lines) {
    text += text.empty() ? "\n" : ",\n";
    text += "  {\"id\": " + std::to_string(entity.id) + ", \"components\": " + components + "}";
  }
  return text;
}

Json write_tables(const SavedWorld& world) {
  Json archetypes = Json::array();
  for (const SavedWorld::SavedTable& table : world.archetypes) {
    std::set<std::string> names;
    for (const std::size_t index : table.types) names.insert(world.types[index].name);
    archetypes.push_back({{"components", names}, {"entities", ids_of(table.entities)}});
  }
  return archetypes;
}

Json write_state(const SavedWorld& world) {
  Json state{{"next_id", world.next_id}, {"order", write_tables(world)}};
  if (world.history.startups) state["startups"] = Json::array();
  for (const auto& [module, name] :
       world.history.startups.value_or(decltype(History::startups)::value_type())) {
    state["startups"].push_back(Json::array({module, name}));
  }
  for (const auto& [id, entity] : world.history.scene_ids) state["scene_ids"].push_back({id, entity.id});
  for (const SavedWorld::SavedKind& kind : world.types) {
    if (kind.values.entities().empty()) continue;
    state[kind.role == TypeRole::resource ? "resource_types" : "component_types"][kind.name] =
        describe_types(*kind.values.layout());
    if (kind.role == TypeRole::behaviour) state["awaiting_spawn"][kind.name] = ids_of(kind.awaiting_spawn);
  }
  return state;
}

}  // namespace

std::string write_snapshot(const SavedWorld& world) {
  std::string text = "{\"format\": " + std::to_string(newest_format) +
                     ", \"tick\": " + std::to_string(world.history.tick) +
                     ",\n \"resources\": " + to_text(write_resources(world)) + ",\n \"entities\": [" +
                     write_entities(world) + "],\n \"state\": " + to_text(write_state(world)) + "}\n";
  if (text.size() > largest_file)
    throw std::runtime_error("the world is past the limit of 1 GiB for a snapshot");
  return text;
}

}  // namespace ara
