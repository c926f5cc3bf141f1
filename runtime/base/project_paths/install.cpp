#include "runtime/base/project_paths/install.hpp"

namespace ara {

std::filesystem::path own_program() { return std::filesystem::read_symlink("/proc/self/exe"); }

std::filesystem::path install_prefix() {
  const std::filesystem::path folder = own_program().parent_path();
  return folder.filename() == "bin" ? folder.parent_path() : folder.parent_path().parent_path();
}

}  // namespace ara
