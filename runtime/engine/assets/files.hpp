// Where a game's assets and scene come from: a project's folder, or a table inside an exported program.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace ara {

/// The bytes at a path from the project's root; none if there is no such file. Throws if there is one that
/// cannot be read. Called from any thread.
using FileSource = std::function<std::optional<std::string>(const std::string& path)>;

/// Looks among the built assets first.
FileSource project_files(std::filesystem::path root);
/// The bytes must outlive the source.
FileSource embedded_files(std::map<std::string, std::string_view> table);

struct FileContents {
  std::optional<std::string> bytes;
  bool missing = false;
  std::string error;  // Without bytes: "assets/a.png does not exist", or why it cannot be read.
};

FileContents fetch(const FileSource& files, const std::string& path);

}  // namespace ara
