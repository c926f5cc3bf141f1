// Tells clangd and other tools how the project's files are compiled.
#pragma once

#include "compiler_server/project/model/project.hpp"

namespace ara::server {

/// Writes .ara/compile_commands.json, unless it is up to date. Throws std::system_error.
void write_compile_commands(const Project& project);

}  // namespace ara::server
