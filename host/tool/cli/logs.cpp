#include "host/tool/cli/logs.hpp"

#include <sys/inotify.h>
#include <sys/stat.h>

#include <array>
#include <fstream>
#include <iostream>
#include <system_error>

#include "host/tool/supervisor/event_format.hpp"
#include "host/tool/supervisor/event_log.hpp"
#include "runtime/base/support/descriptor.hpp"
#include "runtime/base/support/user_text.hpp"

namespace ara::cli {
namespace {

namespace fs = std::filesystem;

ino_t inode_of(const fs::path& path) {
  struct stat status{};
  return ::stat(path.c_str(), &status) == 0 ? status.st_ino : 0;
}

/// One file of the log, which may still be growing.
class LogFile {
 public:
  LogFile(const fs::path& path, bool json) : stream_(path), inode_(inode_of(path)), json_(json) {}

  ino_t inode() const { return inode_; }

  void print_new_lines() {
    stream_.clear();
    for (std::string piece; std::getline(stream_, piece);) {
      line_ += piece;
      if (!stream_.eof()) print(std::exchange(line_, {}));
    }
    std::cout.flush();
  }

 private:
  void print(const std::string& line) const {
    try {
      const OrderedJson event = parse_json(line);
      const std::string text = "tick " + to_text(event.at("tick")) + ": " + supervisor::text_of(event);
      std::cout << (json_ ? line : printable(text)) << '\n';
    } catch (const std::exception&) {
      std::cerr << "ara: skipped a damaged line of the log\n";
    }
  }

  std::ifstream stream_;
  ino_t inode_;
  bool json_;
  std::string line_;  // The current line, which may be only partly written.
};

Descriptor watch_folder(const fs::path& folder) {
  fs::create_directories(folder);
  Descriptor watch(::inotify_init1(IN_CLOEXEC));
  if (!watch || ::inotify_add_watch(watch.get(), folder.c_str(), IN_MODIFY | IN_CREATE) < 0) {
    throw std::system_error(errno, std::generic_category(), "cannot watch " + folder.string());
  }
  return watch;
}

}  // namespace

void print_logs(const ProjectPaths& project, LogOptions options) {
  const fs::path path = project.event_log();
  const Descriptor watch = options.follow ? watch_folder(path.parent_path()) : Descriptor();
  std::optional<LogFile> file;
  for (const fs::path& part : supervisor::rotated_files(path))
    file.emplace(part, options.json).print_new_lines();

  std::array<char, 4096> changes{};
  while (watch && std::cout && ::read(watch.get(), changes.data(), changes.size()) > 0) {
    const bool rotated = inode_of(path) != file->inode();
    file->print_new_lines();
    if (rotated) file.emplace(path, options.json).print_new_lines();
  }
}

}  // namespace ara::cli
