// One running game: the world, and the module functions that act on it. The player, an embedding engine and
// an exported program all drive this class, from one thread. It knows nothing of how code is compiled or
// linked.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/data/migration/summary.hpp"
#include "runtime/data/schema/layout.hpp"
#include "runtime/engine/game/controls.hpp"
#include "runtime/engine/game/draw_list.hpp"
#include "runtime/engine/game/options.hpp"

namespace ara {

class Simulation;
class World;

struct SwapRequest {
  Schema schema;
  std::vector<std::string> modules;  // Those that swap, removed ones included.
  std::vector<Hash> changed_types;
};

/// Functions that are said to throw give a std::runtime_error with a message for the user, and change
/// nothing.
class Game {
 public:
  /// The guard and the modules' code must outlive the game.
  Game(GameOptions options, Guard& guard, SymbolResolver resolver);
  ~Game();

  /// Makes the world, from the scene and the startups or else from a snapshot's text, and runs the load
  /// hooks. Throws if the snapshot is bad or a default value faults. A bad scene goes to on_asset, and is
  /// left out.
  void start(Schema schema, const std::optional<std::string>& snapshot = std::nullopt,
             const std::string& snapshot_name = "the snapshot");
  bool started() const;
  /// Runs the unload hooks, once. The world can still be saved.
  void stop();

  void tick(const Controls& controls = {});
  /// Runs the draw functions.
  const DrawList& draw(float width, float height);

  std::uint64_t ticks() const;
  bool quit_requested() const;
  void set_tick_rate(double hertz);
  World& world();
  const Schema& schema() const;
  std::vector<std::string> disabled() const;
  /// For each applied L1 or L2. finish_swap does it by itself.
  void enable_all();
  /// False while the world is moving values, when a jump out of module code would damage it: a watchdog
  /// should try again shortly. May be called from a signal handler on the tick thread.
  bool interruptible() const;

  // An L3, in four steps. Old and new code share addresses, so the caller switches between them before each
  // step. If either of the first two gives a fault, or the caller changes its mind between them, it goes back
  // to the old code and calls cancel_swap. Once build_swap has succeeded there is no way back.

  /// Old code: runs the unload hooks and reads the values that must move.
  std::optional<Fault> begin_swap(SwapRequest request);
  /// New code, after its initializers: builds new storage beside the old.
  std::optional<Fault> build_swap();
  /// Old code: destroys the old values.
  void retire_swap();
  /// New code: puts the new storage in place; then runs new startups, the load hooks and on_reload.
  std::vector<Migration> finish_swap();
  /// Old code: runs the load hooks again. The world is as the unload hooks left it.
  void cancel_swap();

  /// What is inside, for the actions in engine/inspect. Throws unless the game has started.
  Simulation& simulation();

  /// These two throw.
  std::string snapshot();
  void save_snapshot(const std::filesystem::path& file);
  /// These two run the unload hooks on the old world and the load hooks on the new one. They throw.
  void restore(std::string_view snapshot, const std::string& name = "the snapshot");
  void reset();

  /// A file was saved, built by a rule or deleted. `path` is the name that code loads, or the scene's. The
  /// scene is applied at once; an asset that is in use is decoded again; any other file is ignored.
  void file_changed(const std::string& path);
  /// The project now names another scene, or none. It is applied as a difference from the last.
  void set_scene(const std::string& path);
  /// Whether the scene's file has errors, and so is not what the world has.
  bool scene_is_refused() const;
  /// The version of the scene's file that the world has. A game that goes on from this one's snapshot gives
  /// it to catch_up_scene, so that a save in between is not lost.
  const std::string& applied_scene() const;
  void catch_up_scene(std::string applied);
  /// Between ticks: puts in place the assets that have been decoded.
  void poll_assets();
  /// As poll_assets, after waiting for every decode that has begun.
  void settle_assets();

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace ara
