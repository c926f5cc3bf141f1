// Carries a Game's components, resources and behaviours across an L3.
#pragma once

#include "host/process/patching/migrator.hpp"
#include "runtime/engine/game/game.hpp"

namespace ara::host {

class WorldMigrator final : public Migrator {
 public:
  explicit WorldMigrator(Game& game) : game_(game) {}

  /// The patch must have a schema.
  std::optional<Fault> read(const Patch& patch) override {
    SwapRequest request{.schema = *patch.schema, .changed_types = patch.changed_types};
    for (const ModuleChange& module : patch.report.modules) request.modules.push_back(module.name);
    return game_.begin_swap(std::move(request));
  }
  std::optional<Fault> build() override { return game_.build_swap(); }
  void retire() override { game_.retire_swap(); }
  std::vector<Migration> publish() override { return game_.finish_swap(); }
  void cancel() override { game_.cancel_swap(); }

 private:
  Game& game_;
};

}  // namespace ara::host
