// Whole files in and out.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "runtime/base/support/descriptor.hpp"
#include "runtime/base/support/hash.hpp"

namespace ara {

inline constexpr std::size_t largest_file = std::size_t{1} << 30;

/// The bytes of a regular file. None, with errno set, if it cannot be read or is larger than `limit`.
std::optional<std::string> read_file(const std::filesystem::path& path, std::size_t limit = largest_file);
/// Throws std::system_error, which names the file.
std::string read_needed_file(const std::filesystem::path& path, std::size_t limit = largest_file);

/// The hash of a file's size, times and identity; 0 if there is no such regular file.
Hash file_stamp(const std::filesystem::path& path);

/// A file's next contents, in a hidden file beside it, so that a failure leaves what was there. Makes missing
/// folders and keeps an existing file's permissions. Throws std::system_error, which names the file.
class StagedFile {
 public:
  StagedFile(std::filesystem::path path, std::string_view bytes);
  ~StagedFile();
  StagedFile(const StagedFile&) = delete;
  StagedFile& operator=(const StagedFile&) = delete;

  /// Needs no more room on the disk.
  void commit();

 private:
  [[noreturn]] void fail();

  std::filesystem::path path_;
  std::filesystem::path scratch_;  // Empty once it has gone.
};

inline void write_file_atomically(const std::filesystem::path& path, std::string_view bytes) {
  StagedFile(path, bytes).commit();
}
/// Spares those who watch the file.
void write_file_if_changed(const std::filesystem::path& path, std::string_view bytes);

/// For the name of a scratch file that another of Ara's processes may also need.
std::string process_tag();

enum class WhenLocked : bool { wait, give_up };

/// An advisory lock, held until every copy of the descriptor is closed. Empty if it was not taken.
Descriptor lock_folder(const std::filesystem::path& folder, WhenLocked when_locked);

}  // namespace ara
