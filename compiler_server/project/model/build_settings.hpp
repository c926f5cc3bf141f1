// Works out each module's compiler arguments and libraries from its [build] table and its dependencies'.
#pragma once

#include "compiler_server/project/model/project.hpp"

namespace ara::server {

/// The modules must be in dependency order. Adds what goes wrong to the project's diagnostics.
void resolve_build_settings(Project& project, const Toolchain& toolchain, NativeLibraries& libraries);

}  // namespace ara::server
