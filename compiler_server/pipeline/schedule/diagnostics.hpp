// The diagnostics of a reload's report: the compiler's, and Ara's own numbered ones.
#pragma once

#include "compiler_server/pipeline/schedule/build.hpp"

namespace ara::server {

/// Those of every source that fails, and ARA0925 where another module's change is what broke it.
std::vector<Diagnostic> compile_errors(const Build& build);
/// Those of the compiles that the player has yet to take.
std::vector<Diagnostic> new_warnings(const Build& build);
/// ARA0902 or ARA0903, if the module is that large.
std::optional<Diagnostic> size_finding(const Build& build, const Module& module);

Diagnostic edit_failed_note(bool game_is_running);
Diagnostic rebuilt_as_l3_note(const ReloadReport& failed);
Diagnostic shortcut_corrected_warning(const std::string& difference);
Diagnostic restarted_note(const std::string& reason);

}  // namespace ara::server
