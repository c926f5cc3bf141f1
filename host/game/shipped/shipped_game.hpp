// A game made from the modules that are linked into this program.
#pragma once

#include <ara/detail/shipped_program.hpp>

#include "runtime/engine/game/game.hpp"

namespace ara::host {

class ShippedGame {
 public:
  /// Set only the callbacks in `options`; the files, scene and tick rate come from shipped_program(). Throws
  /// as Game::start does.
  explicit ShippedGame(GameOptions options, const std::optional<std::string>& snapshot = std::nullopt);
  /// Runs the unload hooks.
  ~ShippedGame() { game_.stop(); }

  Game& game() { return game_; }

 private:
  Guard guard_;  // Catches only exceptions: a shipped game leaves signals to its own crash reporter.
  Game game_;
};

}  // namespace ara::host
