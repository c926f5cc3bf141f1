// Finds the headers from outside the project that a source file includes before anything can affect them.
// Those can be precompiled, and no edit makes the result stale.
#pragma once

#include <vector>

#include "compiler_server/project/model/workspace.hpp"

namespace ara::server {

/// The names between < and >, in order, through the project's own headers. Stops at the first thing that is
/// not a comment, an #include, `#pragma once` or an include guard.
std::vector<std::string> leading_includes(Workspace& workspace, const std::string& source,
                                          const std::vector<std::string>& arguments);

/// The directives that a source begins with. Sources that have the same can share a checkpoint.
struct Preamble {
  /// A point after an #include, outside any #if, where a checkpoint can stop and a fork can resume parsing.
  struct Cut {
    std::size_t in_directives = 0;
    std::size_t in_source = 0;
  };
  std::string directives;  // Without the comments and blank lines between them.
  std::vector<Cut> cuts;   // Up to the last header that is not a standard one.
};
Preamble preamble_of(const std::string& source);

}  // namespace ara::server
