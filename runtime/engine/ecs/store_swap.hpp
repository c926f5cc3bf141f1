// Migrates a store to a new set of layouts. Each step runs with either the old or the new module code active.
#pragma once

#include <deque>
#include <string>
#include <vector>

#include "runtime/data/migration/assign.hpp"
#include "runtime/engine/ecs/store.hpp"

namespace ara {

/// Also used for a first load (the store is empty) and for a restore (every component type is dormant).
class StoreSwap {
 public:
  /// Behaviours that belong to one of `modules` are re-created, and bound to `world`.
  StoreSwap(Store& store, World& world, const Layouts& layouts, const std::vector<std::string>& modules,
            std::vector<Hash> changed_types);

  /// Old code: copies the values that need migrating.
  void read();
  /// New code: builds new storage for those values. The store is untouched.
  void build();
  /// New code: destroys the values that a failed `build` had constructed.
  void abandon();
  /// New code: moves over the native fields that cannot be copied. This is the first irreversible step.
  void take_natives();
  /// Old code: destroys the old values. After a crash, call it again to resume after the value that crashed.
  void retire();
  /// Installs the new storage and layouts in the store. Runs no module code.
  std::vector<Migration> publish();

  /// The type that the last step was working on, to name in a fault.
  const std::string& current_type() const { return current_type_; }

 private:
  struct Move {
    ComponentType* type = nullptr;
    LayoutPtr to;  // Null if the type is gone.
    bool in_place = false;
    /// Set if the values can be copied as bytes, straight from the old storage. read() then skips them.
    std::optional<std::vector<CopyRun>> copies;
    Capture values;
    std::vector<Column> fresh;  // The new columns: one for each of the type's slices.
    std::set<std::string> lost_values;
    std::size_t constructed = 0;
    std::size_t retired = 0;

    const Capture& source() const { return type->layout ? values : type->dormant; }
  };
  class Filler;

  ComponentType& type_for(const Layout& layout, ComponentType& namesake, const std::vector<bool>& claimed);
  bool can_stay(const ComponentType& type, const Layout& to, const std::vector<std::string>& modules) const;
  void build(Move& move);
  void build_by_copying(Move& move);
  void publish(Move& move, std::vector<Migration>& migrations);
  void keep_for_undo(Move& move, const Migration& migration);

  Store& store_;
  World& world_;
  std::vector<Hash> changed_types_;
  std::deque<Move> moves_;
  std::string current_type_;
};

}  // namespace ara
