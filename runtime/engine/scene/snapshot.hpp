// A whole world as plain data, and as the text of a snapshot. Only save_world runs module code.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "runtime/base/support/diagnostic.hpp"
#include "runtime/engine/ecs/store.hpp"

namespace ara {

/// What a world knows besides its values.
struct History {
  std::uint64_t tick = 0;
  /// The module and name of each startup that has run. Unknown in a file that Ara did not write.
  std::optional<std::set<std::pair<std::string, std::string>>> startups{std::in_place};
  std::map<std::uint64_t, Entity> scene_ids;
};

struct SavedWorld {
  struct SavedKind {
    std::string name;
    TypeRole role = TypeRole::component;
    Capture values;
    std::set<Entity> awaiting_spawn;  // Of a behaviour.
  };
  struct SavedTable {
    std::vector<std::size_t> types;  // Positions in `kinds`.
    std::vector<Entity> entities;
  };

  History history;
  std::uint64_t next_id = 1;
  std::vector<SavedKind> types;
  std::vector<SavedTable>
      archetypes;  // Empty ones too: they fix the order in which later entities are visited.
};

SavedWorld save_world(Store& store, const History& history);
/// A store in which every kind is dormant, for a swap to wake.
std::unique_ptr<Store> load_world(SavedWorld saved);

std::string write_snapshot(const SavedWorld& world);

struct SnapshotReading {
  SavedWorld world;
  std::vector<Diagnostic> warnings;  // Of what was left out.
};

/// Values whose types the file does not describe are read by `layouts`. Throws, with the place in `file`.
SnapshotReading read_snapshot(const std::string& file, std::string_view text, const Layouts& layouts);

}  // namespace ara
