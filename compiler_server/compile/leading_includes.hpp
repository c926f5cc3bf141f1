// Finds the headers from outside the project that a source file includes before anything can affect them.
// Those can be precompiled, and no edit makes the result stale.
#pragma once

#include <vector>

#include "compiler_server/project/workspace.hpp"

namespace ara::server {

/// The names between < and >, in order, through the project's own headers. Stops at the first thing that is
/// not a comment, an #include, `#pragma once` or an include guard.
std::vector<std::string> leading_includes(Workspace& workspace, const std::string& source,
                                          const std::vector<std::string>& arguments);

}  // namespace ara::server
