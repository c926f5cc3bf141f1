// Stores compiled code under .ara/cache, by a cache key that hashes its inputs. A missing or damaged unit is
// a cache miss. Clang validates a precompiled header (PCH) itself.
#pragma once

#include "compiler_server/jobs/unit.hpp"
#include "runtime/base/project_paths/ara_folder.hpp"

namespace ara::server {

struct CachedUnit {
  Unit unit;
  Hash surroundings = 0;
  std::vector<Diagnostic> warnings;
  ARA_FIELDS(unit, surroundings, warnings)
};

struct Optimized {
  std::shared_ptr<CodeObject> object;
  std::vector<std::string> functions;
  ARA_FIELDS(object, functions)
};

class Cache {
 public:
  /// `version` tells this build of Ara from others.
  Cache(const std::string& root, Hash version) : folder_(root + "/" + ara_folder::cache), version_(version) {}

  std::optional<CachedUnit> load_unit(Hash key) const;
  std::optional<Optimized> load_optimized(Hash key) const;
  void store(Hash key, const CachedUnit& unit);
  void store(Hash key, const Optimized& optimized);

  /// The path of a cache entry that the caller reads and writes itself, such as a PCH.
  std::string path(Hash key, std::string_view extension) const;
  /// Whether the file exists. If so, marks it as recently used, for trim().
  static bool use(const std::string& path);
  /// Returns false if the file cannot be written. take_problem() then gives the reason.
  bool write(const std::string& path, std::string_view bytes);

  /// Deletes the least recently used files until the cache fits in `bytes`.
  void trim(std::uint64_t bytes) const;
  /// The first write failure, as a message for the user. It is returned only once.
  std::optional<std::string> take_problem();

 private:
  std::string folder_;
  Hash version_;
  std::optional<std::string> problem_;
  bool had_problem_ = false;
};

}  // namespace ara::server
