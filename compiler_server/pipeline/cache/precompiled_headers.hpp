// Tracks which precompiled headers (PCHs) exist, and which are worth building. Runs no job itself.
#pragma once

#include <set>

#include "compiler_server/jobs/job.hpp"
#include "compiler_server/pipeline/cache/cache.hpp"
#include "compiler_server/project/model/workspace.hpp"

namespace ara::server {

class PrecompiledHeaders {
 public:
  PrecompiledHeaders(Workspace& workspace, Cache& cache) : workspace_(workspace), cache_(cache) {}

  /// The contents of the source's ideal PCH: its leading includes, then the `hoistable` ones.
  Precompiled wanted_for(const CompileSetup& setup, const std::vector<std::string>& hoistable);
  /// The longest prefix of `wanted` for which a PCH exists. Empty if there is none.
  Precompiled best_for(const CompileSetup& setup, Precompiled wanted) const;
  /// Whether the PCH's leading includes still match the source's. The worker checks the hoisted ones.
  bool still_fits(const CompileSetup& setup, const Precompiled& precompiled);
  /// The path of the PCH for these includes. Empty if there are no includes.
  std::string path_of(const CompileSetup& setup, const std::vector<std::string>& includes) const;

  /// The path of the wanted PCH if it needs building. None if it exists, is empty, or has failed before.
  std::optional<std::string> missing_for(const CompileSetup& setup, const Precompiled& wanted) const;
  /// The job that builds the wanted PCH. Call finish() when the job ends.
  PrecompileJob job_for(const CompileSetup& setup, const Precompiled& wanted);
  /// Moves a newly built PCH into place. If it is not `usable`, it is deleted and not built again.
  void finish(const std::string& header, bool usable);
  /// Deletes a PCH that is out of date or damaged.
  void discard(const std::string& header);

 private:
  std::vector<std::string> includes_of(const CompileSetup& setup);

  Workspace& workspace_;
  Cache& cache_;
  std::set<std::string> failed_;
  std::set<std::string> discarded_;
};

}  // namespace ara::server
