// Which precompiled headers exist, and which are worth building. Runs no job itself.
#pragma once

#include <set>

#include "compiler_server/compile/cache.hpp"
#include "compiler_server/project/workspace.hpp"
#include "compiler_server/unit/job.hpp"

namespace ara::server {

class PrecompiledHeaders {
 public:
  PrecompiledHeaders(Workspace& workspace, Cache& cache) : workspace_(workspace), cache_(cache) {}

  /// The includes of the one that holds most of the source's leading ones. Empty if there is none.
  std::vector<std::string> best_for(const CompileSetup& setup);
  /// Whether the one with these includes still means what the source's leading ones do.
  bool still_fits(const CompileSetup& setup, const std::vector<std::string>& includes);
  /// Empty for no includes.
  std::string path_of(const CompileSetup& setup, const std::vector<std::string>& includes) const;
  /// The one that would hold them all, unless it exists or has failed.
  std::optional<std::string> missing_for(const CompileSetup& setup);

  /// The job that builds missing_for(setup). Follow it with finish().
  PrecompileJob job_for(const CompileSetup& setup);
  /// What is not usable is not tried again.
  void finish(const std::string& header, bool usable);
  /// It is out of date or damaged.
  void discard(const std::string& header);

 private:
  std::vector<std::string> includes_of(const CompileSetup& setup);

  Workspace& workspace_;
  Cache& cache_;
  std::set<std::string> failed_;
  std::set<std::string> discarded_;
};

}  // namespace ara::server
