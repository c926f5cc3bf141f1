// Whole files in and out.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "runtime/support/descriptor.hpp"

namespace ara {

/// The bytes of a regular file. Empty, with errno set, if it cannot be read.
std::optional<std::string> read_file(const std::filesystem::path& path);

/// Writes a hidden file beside `path` and renames it over, so that a failure leaves what was there. Makes
/// missing folders and keeps an existing file's permissions. Throws std::system_error, which names the file.
void write_file_atomically(const std::filesystem::path& path, std::string_view bytes);

enum class WhenLocked : bool { wait, give_up };

/// An advisory lock, held until every copy of the descriptor is closed. Empty if it was not taken.
Descriptor lock_folder(const std::filesystem::path& folder, WhenLocked when_locked);

}  // namespace ara
