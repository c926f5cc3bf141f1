#include "compiler_server/project/model/native_libraries.hpp"

#include <algorithm>
#include <array>
#include <filesystem>
#include <sstream>

#include "compiler_server/project/model/command.hpp"
#include "runtime/base/project_paths/ara_folder.hpp"
#include "runtime/base/support/files.hpp"
#include "runtime/base/support/paths.hpp"
#include "runtime/base/support/words.hpp"

namespace ara::server {
namespace {

namespace fs = std::filesystem;

constexpr std::array<std::string_view, 8> runtime_libraries = {"c",  "m",    "dl",     "pthread",
                                                               "rt", "util", "stdc++", "gcc_s"};

}  // namespace

bool is_system_library(const std::string& file) {
  return std::ranges::any_of(std::array{"/usr/lib", "/usr/lib64", "/lib", "/lib64"},
                             [&](const char* folder) { return is_inside(file, folder); });
}

const Package& NativeLibraries::package(const std::string& name) {
  if (const auto known = packages_.find(name); known != packages_.end()) return known->second;
  Package package{split_words(run_command({"pkg-config", "--cflags", "--", name})),
                  split_words(run_command({"pkg-config", "--libs", "--", name}))};
  return packages_[name] = std::move(package);
}

std::optional<std::string> NativeLibraries::find(const std::string& name,
                                                 const std::vector<std::string>& folders) {
  if (std::ranges::find(runtime_libraries, name) != runtime_libraries.end()) return std::nullopt;
  const std::vector<std::string> names = name.starts_with(':')
                                             ? std::vector{name.substr(1)}
                                             : std::vector{"lib" + name + ".so", "lib" + name + ".a"};
  for (const std::vector<std::string>* list : {&folders, &system_folders()}) {
    for (const std::string& folder : *list) {
      for (const std::string& candidate : names) {
        if (fs::exists(resolve(folder, candidate))) return resolve(folder, candidate);
      }
    }
  }
  throw std::runtime_error("there is no " + names.front() +
                           " in the linker's folders; install its development package, or give its path");
}

const NativeLibrary& NativeLibraries::prepare(const std::string& file) {
  if (const auto known = prepared_.find(file); known != prepared_.end()) return known->second;
  const std::string bytes = read_needed_file(file, SIZE_MAX);
  NativeLibrary library{.file = file, .loadable = file, .contents = hash_of(bytes)};

  if (!bytes.starts_with("\177ELF")) {
    library.loadable = fresh_place_for(library) + ".so";
    const std::string unfinished = library.loadable + "." + process_tag();
    const auto link = [&](const char* binding) {
      run_command({compiler_, "-shared", "-fuse-ld=lld", binding, "-Wl,--no-as-needed", "-Wl,--whole-archive",
                   file, "-Wl,--no-whole-archive", "-o", unfinished});
    };
    try {
      link("-Wl,-Bsymbolic-non-weak");  // The game may override a weak symbol, as in a static link.
    } catch (const std::runtime_error&) {
      link("-Wl,-Bsymbolic");  // An archive that was built without -fPIC allows nothing else.
    }
    fs::rename(unfinished, library.loadable);
  } else if (!is_system_library(file) && bytes.find("$ORIGIN") == std::string::npos) {
    // Overwriting a loaded library crashes the process, so the player loads a copy. A library that finds its
    // dependencies through $ORIGIN cannot be moved, and is not copied.
    library.loadable = fresh_place_for(library);
    write_file_atomically(library.loadable, bytes);
  }
  return prepared_[file] = std::move(library);
}

const std::vector<std::string>& NativeLibraries::system_folders() {
  if (!system_folders_.empty()) return system_folders_;
  constexpr std::string_view label = "libraries: =";
  const std::string printed = run_command({compiler_, "-print-search-dirs"});
  std::istringstream folders(printed.substr(printed.find(label) + label.size()));
  system_folders_.emplace_back("/usr/local/lib");
  for (std::string folder; std::getline(folders, folder, ':');) system_folders_.push_back(real_path(folder));
  return system_folders_;
}

std::string NativeLibraries::fresh_place_for(const NativeLibrary& library) const {
  const fs::path versions = fs::path(root_) / ara_folder::libraries / std::to_string(hash_of(library.file));
  const fs::path folder = versions / std::to_string(library.contents);
  if (!fs::exists(folder)) fs::remove_all(versions);
  fs::create_directories(folder);
  return folder / file_name(library.file);
}

}  // namespace ara::server
