#include "compiler_server/pipeline/cache/cache.hpp"

#include <algorithm>
#include <filesystem>
#include <utility>

#include "runtime/base/support/binary.hpp"
#include "runtime/base/support/files.hpp"

namespace ara::server {
namespace {

namespace fs = std::filesystem;

template <class T>
std::string sealed(const T& value) {
  const std::string bytes = to_binary(value);
  return bytes + to_binary(hash_of(bytes));
}

template <class T>
std::optional<T> load(const std::string& path) {
  std::optional<std::string> bytes = read_file(path);
  if (!bytes || bytes->size() < sizeof(Hash)) return std::nullopt;
  const auto checksum = from_binary<Hash>(bytes->substr(bytes->size() - sizeof(Hash)));
  bytes->resize(bytes->size() - sizeof(Hash));
  if (hash_of(*bytes) != checksum) return std::nullopt;
  Cache::use(path);
  return from_binary<T>(*bytes);
}

}  // namespace

std::optional<CachedUnit> Cache::load_unit(Hash key) const { return load<CachedUnit>(path(key, ".unit")); }
std::optional<Optimized> Cache::load_optimized(Hash key) const { return load<Optimized>(path(key, ".fast")); }
void Cache::store(Hash key, const CachedUnit& unit) { write(path(key, ".unit"), sealed(unit)); }
void Cache::store(Hash key, const Optimized& optimized) { write(path(key, ".fast"), sealed(optimized)); }

std::string Cache::path(Hash key, std::string_view extension) const {
  return folder_ + "/" + std::to_string(Hasher().add(version_).add(key).value()) + std::string(extension);
}

bool Cache::use(const std::string& path) {
  std::error_code error;
  fs::last_write_time(path, fs::file_time_type::clock::now(), error);
  return fs::exists(path, error);
}

bool Cache::write(const std::string& path, std::string_view bytes) {
  try {
    write_file_atomically(path, bytes);
    return true;
  } catch (const std::system_error& error) {
    if (!std::exchange(had_problem_, true))
      problem_ = std::string("compiled code is not being cached: ") + error.what();
    return false;
  }
}

void Cache::trim(std::uint64_t bytes) const {
  std::multimap<fs::file_time_type, fs::path, std::greater<>> newest_first;
  std::error_code error;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder_, error)) {
    newest_first.emplace(entry.last_write_time(error), entry.path());
  }
  std::uint64_t total = 0;
  for (const auto& [time, file] : newest_first) {
    const std::uintmax_t size = fs::file_size(file, error);
    if (!error) total += size;
    // Clang rejects a PCH whose source is missing, so keep x.pch.hpp as long as x.pch exists.
    const bool is_needed =
        file.extension() == ".hpp" && fs::exists(fs::path(file).replace_extension(), error);
    if (total > bytes && !is_needed) fs::remove(file, error);
  }
}

std::optional<std::string> Cache::take_problem() { return std::exchange(problem_, std::nullopt); }

}  // namespace ara::server
