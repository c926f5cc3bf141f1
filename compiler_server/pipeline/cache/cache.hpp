// Compiled code under .ara/cache, named by what it was made from. A missing or damaged unit is a miss; Clang
// checks a precompiled header itself.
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

  /// The place for a file that someone else reads and writes.
  std::string path(Hash key, std::string_view extension) const;
  /// Whether the file is there. If so, it counts as just used.
  static bool use(const std::string& path);
  /// False, and a problem, if it cannot be written.
  bool write(const std::string& path, std::string_view bytes);

  /// Deletes what was used longest ago, until the rest fits.
  void trim(std::uint64_t bytes) const;
  /// Why the cache could not be written: once, for the user.
  std::optional<std::string> take_problem();

 private:
  std::string folder_;
  Hash version_;
  std::optional<std::string> problem_;
  bool had_problem_ = false;
};

}  // namespace ara::server
