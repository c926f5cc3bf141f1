#include "runtime/game/asset_reports.hpp"

#include <algorithm>

#include "runtime/reflection/asset_paths.hpp"

namespace ara {
namespace {

bool holds(const Value& value, std::uint32_t path_id) {
  if (!value) return false;
  if (value.layout->kind == TypeKind::handle) return value.as<std::uint32_t>() == path_id;
  return std::ranges::any_of(value.items, [&](const Value& item) { return holds(item, path_id); });
}

bool holds(Store& store, Kind& kind, std::uint32_t path_id) {
  if (!kind.layout || std::ranges::count(kind.layout->reachable(), TypeKind::handle, &Layout::kind) == 0)
    return false;
  const Capture values = store.capture(kind);
  Value scratch;
  for (std::size_t i = 0; i < values.entities().size(); ++i) {
    if (holds(values.value(i, scratch), path_id)) return true;
  }
  return false;
}

std::string holders_of(std::uint32_t path_id, Simulation& simulation) {
  std::string names;
  Store& store = simulation.world.store();
  for (Kind& kind : store.kinds()) {
    simulation.caller.attempt(kind.name, [&] {
      if (holds(store, kind, path_id)) names += (names.empty() ? "" : ", ") + kind.name;
    });
  }
  return names;
}

}  // namespace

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
