// The diagnostics of a reload's report: the compiler's, and Ara's own numbered ones.
#pragma once

#include "compiler_server/pipeline/schedule/file_states.hpp"

namespace ara::server {

/// A read-only view of what has been built.
struct BuildView {
  Workspace& workspace;  // It reads files on demand.
  const Project& project;
  const PatchPlanner& planner;
  const FileStates& sources;
};

/// Those of every source that fails, and ARA0925 where another module's change is what broke it.
std::vector<Diagnostic> compile_errors(const BuildView& build);
/// Those of the compiles that the player has yet to take.
std::vector<Diagnostic> new_warnings(const BuildView& build);
/// ARA0902 or ARA0903, if the module is that large.
std::optional<Diagnostic> size_finding(const BuildView& build, const Module& module);

Diagnostic edit_failed_note(bool game_is_running);
Diagnostic rebuilt_as_l3_note(const ReloadReport& failed);
Diagnostic shortcut_corrected_warning(const std::string& difference);
Diagnostic restarted_note(const std::string& reason);

}  // namespace ara::server
