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
  std::map<std::string, std::string> files;  // From the name that code loads to the file's path.
};

/// Writes the source, and the data files that it embeds, into `folder`. Returns the source's path. Compile it
/// with `folder` on the include path. The output is deterministic.
std::string write_table(const Shipment& shipment, const std::string& folder);

}  // namespace ara::server
