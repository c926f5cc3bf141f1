// `ara export`: compiles a project ahead of time, with the workers that compile it for play.
#pragma once

#include <string>
#include <vector>

#include "runtime/base/support/diagnostic.hpp"

namespace ara::server {

struct ExportRequest {
  std::string root;
  std::string output;
  bool object = false;  // Make an object file for an engine to link, instead of an executable.
  std::vector<std::string> include_dirs;
  std::vector<std::string> defines;
};

/// If the returned diagnostics include an error, nothing was written.
std::vector<Diagnostic> export_project(const ExportRequest& request);

}  // namespace ara::server
