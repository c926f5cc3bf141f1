// Whole files in and out.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace ara {

/// The bytes of a regular file. Empty, with errno set, if it cannot be read.
std::optional<std::string> read_file(const std::filesystem::path& path);

/// Writes a hidden file beside `path` and renames it over, so that a failure leaves what was there. Makes
/// missing folders and keeps an existing file's permissions. Throws std::system_error, which names the file.
void write_file_atomically(const std::filesystem::path& path, std::string_view bytes);

}  // namespace ara
