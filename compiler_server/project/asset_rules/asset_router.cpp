#include "compiler_server/project/asset_rules/asset_router.hpp"

#include <filesystem>

#include "runtime/base/project_paths/project_layout.hpp"

namespace ara::server {

AssetRouter::AssetRouter(Loop& loop, const Workspace& workspace, std::function<void(const FromServer&)> send,
                         std::function<bool(const std::string&)> is_for_player,
                         std::function<void()> on_progress)
    : workspace_(workspace),
      send_(std::move(send)),
      is_for_player_(std::move(is_for_player)),
      builder_(
          loop, workspace, [this](AssetChanged built) { send_(std::move(built)); }, std::move(on_progress)) {}

void AssetRouter::file_changed(const FileChange& change) {
  if (is_scratch_name(file_name(change.path))) return;
  builder_.file_changed(change);
  if (!is_inside(change.path, workspace_.root()) || !is_for_player_(change.path)) return;
  const std::string name = shown_path(workspace_.root(), change.path);
  if (name == scene_) {
    send_(SceneChanged{name});
  } else if (!builder_.makes(name)) {
    send_(AssetChanged{.name = name});
  }
}

void AssetRouter::catch_up(Clock::duration unwatched) {
  constexpr std::chrono::seconds margin{2};
  const auto recent = std::filesystem::file_time_type::clock::now() - unwatched - margin;
  for (const std::string& path : workspace_.files()) {
    std::error_code error;
    if (std::filesystem::last_write_time(path, error) > recent) file_changed({path});
  }
}

}  // namespace ara::server
