// Sends a changed file where it has to go: through the asset rule that reads it, or straight to the player.
#pragma once

#include "compiler_server/project/asset_rules/asset_builder.hpp"
#include "runtime/protocol/server.hpp"

namespace ara::server {

class AssetRouter {
 public:
  /// `is_for_player` says whether to tell the player about a file. `on_progress` is called after each
  /// command.
  AssetRouter(Loop& loop, const Workspace& workspace, std::function<void(const FromServer&)> send,
              std::function<bool(const std::string& path)> is_for_player, std::function<void()> on_progress);

  void set_scene(std::string scene) { scene_ = std::move(scene); }
  void file_changed(const FileChange& change);
  /// For a restarted server: passes on the files that were saved while no server was watching.
  void catch_up(Clock::duration unwatched);

  AssetBuilder& builder() { return builder_; }
  const AssetBuilder& builder() const { return builder_; }

 private:
  const Workspace& workspace_;
  std::function<void(const FromServer&)> send_;
  std::function<bool(const std::string&)> is_for_player_;
  AssetBuilder builder_;
  std::string scene_;
};

}  // namespace ara::server
