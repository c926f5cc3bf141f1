// Where a game's assets and scene come from: a project's folder, or a table inside an exported program.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace ara {

/// Returns the bytes of a file, given its path from the project's root; none if it does not exist. Throws if
/// it exists but cannot be read. Called from any thread.
using FileSource = std::function<std::optional<std::string>(const std::string& path)>;

/// Reads from the project's folder. A built asset takes precedence over a file of the same name.
FileSource project_files(std::filesystem::path root);
/// The bytes must outlive the source.
FileSource embedded_files(std::map<std::string, std::string_view> table);

struct FileContents {
  std::optional<std::string> bytes;
  bool missing = false;
  std::string error;  // Set if `bytes` is empty: "assets/a.png does not exist", or why it cannot be read.
};

FileContents fetch(const FileSource& files, const std::string& path);

}  // namespace ara
