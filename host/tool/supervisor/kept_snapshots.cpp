#include "host/tool/supervisor/kept_snapshots.hpp"

#include <fmt/chrono.h>

#include "runtime/base/support/files.hpp"

namespace ara::supervisor {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kept_prefix = "auto-";
constexpr std::size_t most_kept = 20;

}  // namespace

fs::path keep_newest_snapshot(const ProjectPaths& project, fs::file_time_type since) {
  const fs::path folder = project.autosave().parent_path();
  lock_folder(folder, WhenLocked::wait);  // The writer outlives the player.
  fs::path newest;
  std::error_code error;
  for (const fs::path& path : {project.autosave(), project.restart_snapshot()}) {
    const fs::file_time_type time = fs::last_write_time(path, error);
    if (error || time < since) continue;
    newest = path;
    since = time;
  }
  if (newest.empty()) return newest;

  const auto written =
      std::chrono::file_clock::to_sys(since).time_since_epoch() / std::chrono::milliseconds(1);
  const fs::path kept =
      folder / fmt::format("{}{:%Y%m%d-%H%M%S}.{:03}.json", kept_prefix,
                           fmt::gmtime(static_cast<std::time_t>(written / 1000)), written % 1000);
  fs::copy_file(newest, kept, fs::copy_options::skip_existing, error);
  keep_last_files(folder, kept_prefix, most_kept);
  return error ? newest : kept;
}

}  // namespace ara::supervisor
