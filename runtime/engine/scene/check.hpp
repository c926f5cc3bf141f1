// Finds the mistakes in a scene without running any module code.
#pragma once

#include <string>
#include <vector>

#include "runtime/base/support/diagnostic.hpp"
#include "runtime/data/schema/schema.hpp"
#include "runtime/engine/assets/files.hpp"

namespace ara {

/// Reads the scene at `path` from `files`, where it also looks for the assets that the scene names.
std::vector<Diagnostic> check_scene(const Schema& schema, const FileSource& files, const std::string& path);

}  // namespace ara
