// Finds the tables that a query covers, and walks their rows.
#pragma once

#include <ara/query.hpp>
#include <vector>

#include "runtime/engine/ecs/store.hpp"

namespace ara {

/// A query's terms and tables in one store, for as long as its kinds do not change.
class Match {
 public:
  Match(Store& store, std::vector<const ComponentType*> with, std::vector<const ComponentType*> without);

  /// Takes in the tables that were made since the last call.
  void update();
  std::size_t count() const;

 private:
  friend class Cursor;

  /// Takes waiting edits into account.
  bool includes(const Archetype& archetype, std::size_t row) const;

  Store* store_;
  std::vector<const ComponentType*> with_;
  std::vector<const ComponentType*> without_;
  std::vector<Archetype*> archetypes_;
  std::size_t archetypes_seen_ = 0;
};

/// The state of one `each`. It lives in the world, not on the stack, so a crash leaves nothing dangling.
class Cursor {
 public:
  void start(const Match& match);
  const detail::Run* next(std::size_t visited);
  /// Ends the current run after the row in hand, if it lies in this table.
  void interrupt(const Archetype& archetype);

 private:
  std::size_t run_length(const Archetype& archetype) const;

  const Match* match_ = nullptr;
  std::size_t archetype_ = 0;
  std::size_t row_ = 0;
  std::vector<void*> columns_;
  detail::Run run_;
};

}  // namespace ara
