// Which precompiled headers exist, and which are worth building. Runs no job itself.
#pragma once

#include <set>

#include "compiler_server/jobs/job.hpp"
#include "compiler_server/pipeline/cache/cache.hpp"
#include "compiler_server/project/model/workspace.hpp"

namespace ara::server {

class PrecompiledHeaders {
 public:
  PrecompiledHeaders(Workspace& workspace, Cache& cache) : workspace_(workspace), cache_(cache) {}

  /// What the source's would hold: its leading includes, and after them the `hoistable` ones.
  Precompiled wanted_for(const CompileSetup& setup, const std::vector<std::string>& hoistable);
  /// The one that holds most of that. Empty if there is none.
  Precompiled best_for(const CompileSetup& setup, Precompiled wanted) const;
  /// Whether its leading includes still mean what the source's do. The worker checks the others.
  bool still_fits(const CompileSetup& setup, const Precompiled& precompiled);
  /// Empty for no includes.
  std::string path_of(const CompileSetup& setup, const std::vector<std::string>& includes) const;

  /// Its path, unless it exists or has failed.
  std::optional<std::string> missing_for(const CompileSetup& setup, const Precompiled& wanted) const;
  /// The job that builds it. Follow it with finish().
  PrecompileJob job_for(const CompileSetup& setup, const Precompiled& wanted);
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
