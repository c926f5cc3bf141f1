// Writes the source that tells an exported game about its modules: see <ara/detail/shipped_program.hpp>.
#pragma once

#include <map>

#include "runtime/protocol/patch.hpp"
#include "runtime/protocol/project.hpp"

namespace ara::server {

struct Shipment {
  Settings settings;
  Schema schema;
  std::vector<ExportedFunction> exports;
  std::map<std::string, std::string> files;  // The name that code loads, and the file.
};

/// Fills `folder` with the source and the data that it takes in, and returns the source's path. Compile it
/// with the folder on the include path. The same shipment gives the same bytes.
std::string write_table(const Shipment& shipment, const std::string& folder);

}  // namespace ara::server
