#include "runtime/engine/assets/library.hpp"

#include <utility>

#include "runtime/data/value/asset_paths.hpp"

namespace ara {
namespace {

/// For Text and Texture, returns the runtime's own decode and destroy, so that these assets do not depend on
/// any module's code.
std::optional<detail::AssetKind> built_in(detail::TypeKey key) {
  if (key == detail::type_id<Text>().key) return detail::asset_kind<Text>();
  if (key == detail::type_id<Texture>().key) return detail::asset_kind<Texture>();
  return std::nullopt;
}

AssetLibrary& library(const Assets* assets) {
  return *static_cast<AssetLibrary*>(const_cast<Assets*>(assets));
}

}  // namespace

std::uint32_t Assets::request(std::string_view path, const detail::AssetKind& kind) {
  const std::uint32_t path_id = asset_path_id(path);
  if (path_id != 0) library(this).start_loading(path_id, kind);
  return path_id;
}

const void* Assets::find(std::uint32_t path_id, const detail::AssetKind& kind) const {
  return path_id == 0 ? nullptr : library(this).value_of(path_id, kind);
}

void Assets::release(std::uint32_t path_id) { library(this).forget(path_id); }

std::string_view Assets::path_of(std::uint32_t path_id) { return asset_path(path_id); }

AssetLibrary::AssetLibrary(const FileSource& files, Guard& guard, std::function<void()> wake,
                           std::map<std::string, std::string> last_good)
    : guard_(guard), inherited_(std::move(last_good)), decoder_(files, guard, std::move(wake)) {}

AssetLibrary::Entry& AssetLibrary::entry_for(std::uint32_t path_id, const detail::AssetKind& kind) {
  Entry& entry = entries_[{path_id, kind.type.key}];
  if (entry.is_failing) unused_failures_.erase(path_id);
  if (entry.kind.decode) return entry;
  entry.kind = built_in(kind.type.key).value_or(kind);
  entry.awaited = true;
  if (const auto bytes = inherited_.find(asset_path(path_id));
      bytes != inherited_.end() && !entry.good_bytes) {
    entry.good_bytes = std::make_shared<const std::string>(bytes->second);
    entry.is_failing = true;
  }
  entry.file_changed |= entry.is_failing;  // This code may accept what the last did not.
  decoder_.submit({path_id, entry.kind, entry.file_changed ? nullptr : entry.good_bytes});
  return entry;
}

const void* AssetLibrary::value_of(std::uint32_t path_id, const detail::AssetKind& kind) {
  const Entry& entry = entry_for(path_id, kind);
  while (entry.awaited) accept(decoder_.take(path_id, kind.type.key));
  return entry.asset;
}

void AssetLibrary::reload(std::uint32_t path_id) {
  for (auto at = entries_.lower_bound({path_id, 0}); at != entries_.end() && at->first.first == path_id;
       ++at) {
    Entry& entry = at->second;
    if (entry.kind.decode) {
      decoder_.submit({path_id, entry.kind});
    } else {
      entry.file_changed = true;
    }
  }
}

std::vector<AssetOutcome> AssetLibrary::poll() {
  for (DecodeJob& job : decoder_.take_finished()) accept(std::move(job));
  if (!forgotten_.empty()) finish_decoding();
  for (const std::uint32_t path_id : std::exchange(forgotten_, {})) {
    inherited_.erase(asset_path(path_id));
    for (auto at = entries_.lower_bound({path_id, 0}); at != entries_.end() && at->first.first == path_id;) {
      drop(at->second);
      at = entries_.erase(at);
    }
  }
  return std::exchange(outcomes_, {});
}

void AssetLibrary::accept(DecodeJob job) {
  Entry& entry = entries_.at({job.path_id, job.kind.type.key});
  const bool was_changed = std::exchange(entry.file_changed, false);
  const bool was_first = std::exchange(entry.awaited, false) && !was_changed;
  if (job.asset) {
    destroy(entry.kind, std::exchange(entry.asset, job.asset));
    entry.is_failing &= entry.good_bytes == job.bytes;
    entry.good_bytes = std::move(job.bytes);
  } else if (was_changed && entry.good_bytes) {
    entry.awaited = true;
    decoder_.submit({job.path_id, entry.kind, entry.good_bytes});
  }
  entry.is_failing |= !job.asset;
  unused_failures_.erase(job.path_id);
  if (entry.is_failing) {
    failures_.insert(job.path_id);
  } else {
    failures_.erase(job.path_id);
  }
  if (job.asset && was_first) return;
  outcomes_.push_back({job.path_id, std::move(job.error), job.missing,
                       entry.asset || entry.awaited ? entry.good_bytes : nullptr, std::move(job.fault)});
}

void AssetLibrary::finish_decoding() {
  while (true) {
    decoder_.wait_until_idle();
    std::deque<DecodeJob> jobs = decoder_.take_finished();
    if (jobs.empty()) return;
    for (DecodeJob& job : jobs) accept(std::move(job));  // accept() may submit another job.
  }
}

void AssetLibrary::drop_module_assets() {
  finish_decoding();
  for (auto& [key, entry] : entries_) {
    if (!built_in(key.second)) drop(entry);
  }
}

bool AssetLibrary::has_module_assets() const {
  return std::ranges::any_of(entries_, [](const auto& entry) { return !built_in(entry.first.second); });
}

std::vector<void*> AssetLibrary::values() const {
  std::vector<void*> all;
  for (const auto& [key, entry] : entries_) {
    if (entry.asset) all.push_back(entry.asset);
  }
  return all;
}

std::map<std::string, bool> AssetLibrary::list() const {
  std::map<std::string, bool> all;
  for (const auto& [key, entry] : entries_) all[asset_path(key.first)] = !entry.is_failing;
  return all;
}

std::vector<std::string> AssetLibrary::unused_failures() const {
  std::vector<std::string> paths;
  for (const std::uint32_t path_id : unused_failures_) paths.push_back(asset_path(path_id));
  return paths;
}

bool AssetLibrary::has(std::uint32_t path_id) const {
  const auto first = entries_.lower_bound({path_id, 0});
  return first != entries_.end() && first->first.first == path_id;
}

void AssetLibrary::drop_all() {
  drop_module_assets();
  for (auto& [key, entry] : entries_) drop(entry);
}

void AssetLibrary::drop(Entry& entry) {
  destroy(entry.kind, std::exchange(entry.asset, nullptr));
  entry.kind = {};
}

void AssetLibrary::destroy(const detail::AssetKind& kind, void* asset) {
  if (asset) guard_.run([&] { kind.destroy(asset); });  // If the destructor crashes, the asset just leaks.
}

}  // namespace ara
