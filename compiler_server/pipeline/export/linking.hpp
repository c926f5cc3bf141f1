// The last step of an export. Its functions throw std::runtime_error, with the linker's words.
#pragma once

#include "compiler_server/project/model/project.hpp"

namespace ara::server {

/// Puts beside it copies of the shared libraries that the system does not provide.
void link_executable(const Project& project, const Toolchain& toolchain,
                     const std::vector<std::string>& objects, const std::string& output);

/// For an engine's own link: one object, and in OUTPUT.rsp the flags for the modules' libraries. Leaves the
/// files alone if they are right already.
void link_object(const Project& project, const Toolchain& toolchain, const std::vector<std::string>& objects,
                 const std::string& output);

}  // namespace ara::server
