// The world together with the program that runs on it: ticks, hooks, and the making and replacing of worlds.
#pragma once

#include "runtime/engine/assets/library.hpp"
#include "runtime/engine/ecs/store_swap.hpp"
#include "runtime/engine/game/behaviours.hpp"
#include "runtime/engine/game/bound_schema.hpp"
#include "runtime/engine/game/held_input.hpp"
#include "runtime/engine/game/options.hpp"
#include "runtime/engine/game/recording_canvas.hpp"
#include "runtime/engine/scene/snapshot.hpp"

namespace ara {

/// Everything inside a Game. Its parts are open to the other files of this folder.
class Simulation {
 public:
  Simulation(GameOptions options, Guard& guard, SymbolResolver resolver);
  ~Simulation();

  GameOptions options;
  SymbolResolver resolver;
  Time time;
  HeldInput input;
  AssetLibrary assets;
  RecordingCanvas canvas;
  LiveWorld world;
  Caller caller;
  Behaviours behaviours;
  std::unique_ptr<BoundSchema> bound;  // Null until the game has started.
  History history;                     // Its tick is kept in `time`.

  void tick(const Controls& controls);
  const DrawList& draw(float width, float height);

  /// Builds a world beside the present one; then unloads and destroys that. Throws before anything has
  /// changed.
  void replace_world(SavedWorld saved);
  /// Throws.
  SavedWorld save();

  /// Runs the unload hooks of these modules, last first, unless they are unloaded already.
  void unload(const std::vector<std::string>& modules);
  void unload_all();
  /// Runs the load hooks of every module that is not loaded.
  void load();
  /// What follows a new world or new code: new startups, load hooks, then on_reload.
  void wake();

  /// Destroys a swap's old values, going on past any that crash.
  void retire(StoreSwap& swap);
  /// Builds a swap's new values, or leaves nothing of them.
  std::optional<Fault> build(StoreSwap& swap);

 private:
  /// The startups of one name in one module, over the game's life.
  struct Namesakes {
    std::set<std::string> symbols;
    std::ptrdiff_t most = 0;  // At one time.
  };

  void run_all(FunctionRole role);
  void run_new_startups();
  bool has_run(const schema::Function& startup) const;
  bool is_new_namesake(const schema::Function& startup) const;
  void destroy_values();

  std::set<std::string> loaded_modules_;
  std::map<std::pair<std::string, std::string>, Namesakes> namesakes_;  // By module and name.
};

}  // namespace ara
