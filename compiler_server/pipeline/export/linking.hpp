// Links an export. These functions throw std::runtime_error, with the linker's output.
#pragma once

#include "compiler_server/project/model/project.hpp"

namespace ara::server {

/// Links the game, and copies the shared libraries that the system does not provide next to the executable.
void link_executable(const Project& project, const Toolchain& toolchain,
                     const std::vector<std::string>& objects, const std::string& output);

/// Writes one object file for an engine to link, and OUTPUT.rsp with the linker flags for the modules'
/// libraries. A file whose contents would not change is not rewritten.
void link_object(const Project& project, const Toolchain& toolchain, const std::vector<std::string>& objects,
                 const std::string& output);

}  // namespace ara::server
