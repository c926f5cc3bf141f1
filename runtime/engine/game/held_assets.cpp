#include "runtime/engine/game/held_assets.hpp"

#include <algorithm>

#include "runtime/data/value/asset_paths.hpp"

namespace ara {
namespace {

using HandleVisitor = std::function<void(const ComponentType& holder, const Value& handle)>;

void visit_handles(const ComponentType& holder, const Value& value, const HandleVisitor& visit) {
  if (value && value.layout->kind == TypeKind::handle) visit(holder, value);
  for (const Value& item : value.items) visit_handles(holder, item, visit);
}

void visit_handles(Simulation& simulation, const HandleVisitor& visit) {
  Store& store = simulation.world.store();
  for (ComponentType& type : store.types()) {
    if (!type.layout || std::ranges::count(type.layout->reachable(), TypeKind::handle, &Layout::kind) == 0)
      continue;
    Capture values;
    simulation.caller.attempt(type.name, [&] { values = store.capture(type); });
    Value scratch;
    for (std::size_t i = 0; i < values.entities().size(); ++i)
      visit_handles(type, values.value(i, scratch), visit);
  }
}

std::string holders_of(std::uint32_t path_id, Simulation& simulation) {
  std::set<std::string> holders;
  visit_handles(simulation, [&](const ComponentType& holder, const Value& handle) {
    if (handle.as<std::uint32_t>() == path_id) holders.insert(holder.name);
  });
  std::string names;
  for (const std::string& holder : holders) names += (names.empty() ? "" : ", ") + holder;
  return names;
}

}  // namespace

void load_held_assets(Simulation& simulation) {
  visit_handles(simulation, [&](const ComponentType& /*holder*/, const Value& handle) {
    const std::string& path = asset_path(handle.as<std::uint32_t>());
    if (handle.layout->name == "ara::Handle<ara::Text>") simulation.assets.load<Text>(path);
    if (handle.layout->name == "ara::Handle<ara::Texture>") simulation.assets.load<Texture>(path);
  });
}

AssetReport report_on(const AssetOutcome& outcome, Simulation& simulation) {
  const std::string& path = asset_path(outcome.path_id);
  if (outcome.error.empty()) return {path, true};
  Diagnostic diagnostic{.where = {path}, .message = outcome.error};
  if (outcome.missing && outcome.has_value) {
    diagnostic.severity = Severity::warning;
    const std::string holders = holders_of(outcome.path_id, simulation);
    diagnostic.message = path + " was deleted" + (holders.empty() ? "" : ", but is still held by " + holders);
  }
  if (outcome.has_value) diagnostic.message += "; its last good value stays";
  return {path, false, {std::move(diagnostic)}};
}

}  // namespace ara
