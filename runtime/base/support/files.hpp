// Reads whole files, writes them atomically, and locks folders.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "runtime/base/support/descriptor.hpp"
#include "runtime/base/support/hash.hpp"

namespace ara {

inline constexpr std::size_t largest_file = std::size_t{1} << 30;

/// The bytes of a regular file. None, with errno set, if it cannot be read or is larger than `limit`.
std::optional<std::string> read_file(const std::filesystem::path& path, std::size_t limit = largest_file);
/// Like read_file, but on failure throws a std::system_error that names the file.
std::string read_needed_file(const std::filesystem::path& path, std::size_t limit = largest_file);

/// As std::errc, but a file that is too large is told the limit, `largest_file`.
std::error_code file_error(int number);

/// When the file's contents or its inode last changed, in nanoseconds. Unlike a modification time, this
/// cannot be set back. 0 if there is no such file.
std::int64_t changed_at(const std::filesystem::path& path);
/// A hash of a file's size, timestamps and inode; 0 if there is no such regular file.
Hash file_stamp(const std::filesystem::path& path);

/// Takes a text piece by piece.
using TextSink = std::function<void(std::string_view)>;

/// Writes a file's new contents to a hidden file beside it, so that a failure leaves the original intact.
/// Creates missing folders and keeps an existing file's permissions. Throws a std::system_error that names
/// the file.
class StagedFile {
 public:
  StagedFile(std::filesystem::path path, std::string_view bytes);
  /// For contents that are too large to hold at once: `write` passes them to the sink that it is given.
  StagedFile(std::filesystem::path path, const std::function<void(const TextSink&)>& write);
  ~StagedFile();
  StagedFile(const StagedFile&) = delete;
  StagedFile& operator=(const StagedFile&) = delete;

  /// Renames the hidden file over the original. Needs no more disk space.
  void commit();

 private:
  explicit StagedFile(std::filesystem::path path) : path_(std::move(path)) {}
  [[noreturn]] void fail();

  std::filesystem::path path_;
  std::filesystem::path scratch_;  // Empty once it has been renamed or deleted.
};

inline void write_file_atomically(const std::filesystem::path& path, std::string_view bytes) {
  StagedFile(path, bytes).commit();
}
/// Skips the write if the contents are the same, so that file watchers do not fire.
void write_file_if_changed(const std::filesystem::path& path, std::string_view bytes);

/// Of the folder's files whose names begin with `prefix`, keeps only the `most` that sort last.
void keep_last_files(const std::filesystem::path& folder, std::string_view prefix, std::size_t most);

/// A string unique to this process, to keep its temporary file names apart from those of other processes.
std::string process_tag();

enum class WhenLocked : bool { wait, give_up };

/// An advisory lock, held until every copy of the descriptor is closed. Empty if it was not taken.
Descriptor lock_folder(const std::filesystem::path& folder, WhenLocked when_locked);

}  // namespace ara
