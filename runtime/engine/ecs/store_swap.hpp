// Brings a store to a new set of layouts, in steps that each run under either the old code or the new.
#pragma once

#include <deque>
#include <string>
#include <vector>

#include "runtime/data/migration/assign.hpp"
#include "runtime/engine/ecs/store.hpp"

namespace ara {

/// A first load is a swap of an empty store, and a restore is a swap of one in which every kind is dormant.
class StoreSwap {
 public:
  /// Behaviours are re-created if they belong to one of `modules`. They are bound to `world`.
  StoreSwap(Store& store, World& world, const Layouts& layouts, const std::vector<std::string>& modules,
            std::vector<Hash> changed_types);

  /// Old code: copies the values that must move.
  void read();
  /// New code: builds their new storage. The store is untouched.
  void build();
  /// New code: destroys whatever `build` made before it was cut short.
  void abandon();
  /// New code: hands over the native fields that cannot be copied. The first step that cannot be taken back.
  void take_natives();
  /// Old code: destroys the old values. After a crash, another call goes on behind the value that crashed.
  void retire();
  /// Runs no module code.
  std::vector<Migration> publish();

  /// The type that the last step was working on, to name in a fault.
  const std::string& current_type() const { return current_type_; }

 private:
  struct Move {
    ComponentType* type = nullptr;
    LayoutPtr to;  // Null if the type is gone.
    bool in_place = false;
    /// If the values need only copying, straight from the old storage. They are then not read beforehand.
    std::optional<std::vector<CopyRun>> copies;
    Capture values;
    std::vector<Column> fresh;  // One for each of the kind's slices.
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
