#include "runtime/support/install.hpp"

namespace ara {

std::filesystem::path install_prefix() {
  const std::filesystem::path folder = std::filesystem::read_symlink("/proc/self/exe").parent_path();
  return folder.filename() == "bin" ? folder.parent_path() : folder.parent_path().parent_path();
}

}  // namespace ara
