// Turns a manifest's libraries and packages into shared objects that the player can load.
// Its functions throw std::runtime_error, with a message for the user.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "runtime/base/support/hash.hpp"

namespace ara::server {

struct NativeLibrary {
  std::string file;      // As found: a shared object, an archive or a linker script.
  std::string loadable;  // A shared object.
  Hash contents = 0;     // Hash of `file`.
};

struct Package {
  std::vector<std::string> compile_flags;
  std::vector<std::string> link_flags;
};

/// Whether the library comes from a system package, as opposed to the project.
bool is_system_library(const std::string& file);

class NativeLibraries {
 public:
  NativeLibraries(std::string root, std::string compiler)
      : root_(std::move(root)), compiler_(std::move(compiler)) {}

  const Package& package(const std::string& name);
  /// The file that -l`name` means. Empty for a part of the C or C++ runtime, which every player has.
  std::optional<std::string> find(const std::string& name, const std::vector<std::string>& folders);
  const NativeLibrary& prepare(const std::string& file);
  /// The file has changed: prepare it again when it is next asked for.
  void forget(const std::string& file) { prepared_.erase(file); }

 private:
  const std::vector<std::string>& system_folders();
  std::string fresh_place_for(const NativeLibrary& library) const;

  std::string root_;
  std::string compiler_;
  std::vector<std::string> system_folders_;
  std::map<std::string, Package> packages_;
  std::map<std::string, NativeLibrary> prepared_;
};

}  // namespace ara::server
