#include "compiler_server/project/model/toolchain.hpp"

#include "runtime/base/project_paths/install.hpp"

namespace ara::server {

Toolchain installed_toolchain(const std::vector<std::string>& include_dirs,
                              const std::vector<std::string>& defines) {
  const std::string prefix = install_prefix();
  Toolchain toolchain{.compiler = ARA_CLANG, .worker = prefix + "/libexec/ara/ara-worker", .prefix = prefix};
  for (const std::string& folder : include_dirs) toolchain.engine_flags.push_back("-I" + folder);
  for (const std::string& define : defines) toolchain.engine_flags.push_back("-D" + define);
  return toolchain;
}

}  // namespace ara::server
