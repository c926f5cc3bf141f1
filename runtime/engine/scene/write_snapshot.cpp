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
  for (const SavedWorld::SavedType& type : world.types) {
    if (type.role == TypeRole::resource && !type.values.entities().empty())
      resources[type.name] = value_of(type.values, 0);
  }
  return resources;
}

/// Writes one entity per line, sorted by id.
std::string write_entities(const SavedWorld& world) {
  std::vector<std::pair<Entity, std::string>> lines;
  std::vector<std::size_t> positions(world.types.size());
  for (const SavedWorld::SavedArchetype& archetype : world.archetypes) {
    for (const Entity entity : archetype.entities) {
      Json components = Json::object();
      for (const std::size_t index : archetype.types) {
        const SavedWorld::SavedType& type = world.types[index];
        components[type.name] = value_of(type.values, type.values.find(entity, positions[index]++));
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

Json write_archetypes(const SavedWorld& world) {
  Json archetypes = Json::array();
  for (const SavedWorld::SavedArchetype& archetype : world.archetypes) {
    std::set<std::string> names;
    for (const std::size_t index : archetype.types) names.insert(world.types[index].name);
    archetypes.push_back({{"components", names}, {"entities", ids_of(archetype.entities)}});
  }
  return archetypes;
}

Json write_state(const SavedWorld& world) {
  Json state{{"next_id", world.next_id}, {"order", write_archetypes(world)}};
  if (world.history.startups) state["startups"] = Json::array();
  for (const auto& [module, name] :
       world.history.startups.value_or(decltype(History::startups)::value_type())) {
    state["startups"].push_back(Json::array({module, name}));
  }
  for (const auto& [id, entity] : world.history.scene_ids) state["scene_ids"].push_back({id, entity.id});
  for (const SavedWorld::SavedType& type : world.types) {
    if (type.values.entities().empty()) continue;
    state[type.role == TypeRole::resource ? "resource_types" : "component_types"][type.name] =
        describe_types(*type.values.layout());
    if (type.role == TypeRole::behaviour) state["awaiting_spawn"][type.name] = ids_of(type.awaiting_spawn);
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
