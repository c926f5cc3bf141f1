// The diagnostics of a reload's report: the compiler's, and Ara's own numbered ones.
#pragma once

#include "compiler_server/pipeline/schedule/file_states.hpp"

namespace ara::server {

/// A read-only view of what has been built.
struct BuildView {
  Workspace& workspace;  // Not const, because it reads files on demand.
  const Project& project;
  const PatchPlanner& planner;
  const FileStates& sources;
};

/// The errors of every failing source, plus ARA0925 where a change to another module broke the source.
std::vector<Diagnostic> compile_errors(const BuildView& build);
/// The warnings from the compiles that the player has not confirmed yet.
std::vector<Diagnostic> new_warnings(const BuildView& build);
/// ARA0902 or ARA0903, if the module has too many lines.
std::optional<Diagnostic> size_finding(const BuildView& build, const Module& module);

Diagnostic edit_failed_note(bool game_is_running);
Diagnostic rebuilt_as_l3_note(const ReloadReport& failed);
Diagnostic fast_route_corrected_warning(const std::string& difference);
Diagnostic restarted_note(const std::string& reason);

}  // namespace ara::server
