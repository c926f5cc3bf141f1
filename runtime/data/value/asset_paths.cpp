#include "runtime/data/value/asset_paths.hpp"

#include <deque>
#include <filesystem>
#include <map>
#include <mutex>

namespace ara {
namespace {

struct Paths {
  std::mutex mutex;
  std::deque<std::string> by_id{""};
  std::map<std::string, std::uint32_t, std::less<>> by_spelling{{"", 0}};
};

Paths& paths() {
  static auto* const table = new Paths;  // Leaked: a Game may be destroyed after the statics are.
  return *table;
}

}  // namespace

std::uint32_t asset_path_id(std::string_view path) {
  Paths& table = paths();
  const std::scoped_lock lock(table.mutex);
  if (const auto found = table.by_spelling.find(path); found != table.by_spelling.end()) return found->second;
  const auto [normal, is_new] = table.by_spelling.emplace(std::filesystem::path(path).lexically_normal(),
                                                          static_cast<std::uint32_t>(table.by_id.size()));
  if (is_new) table.by_id.push_back(normal->first);
  table.by_spelling.emplace(path, normal->second);
  return normal->second;
}

const std::string& asset_path(std::uint32_t id) {
  Paths& table = paths();
  const std::scoped_lock lock(table.mutex);
  return table.by_id[id < table.by_id.size() ? id : 0];
}

}  // namespace ara
