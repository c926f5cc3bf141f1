// Where Ara's own files are. The build tree has the same shape as an installed one.
#pragma once

#include <filesystem>

namespace ara {

/// The running program's file.
std::filesystem::path own_program();

/// The folder with bin/, libexec/ara/, include/ara/ and lib/ara/, for a program in one of the first two.
std::filesystem::path install_prefix();

}  // namespace ara
