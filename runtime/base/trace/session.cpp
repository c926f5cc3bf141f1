#include "runtime/base/trace/session.hpp"

#include <fcntl.h>

#include <algorithm>
#include <cstdio>
#include <system_error>

#include "runtime/base/json_text/json_text.hpp"
#include "runtime/base/support/files.hpp"
#include "runtime/base/trace/settings.hpp"

namespace ara::trace {
namespace {

/// Keeps only complete events. One may be cut short if its process was killed or the disk filled up.
std::string whole_events(std::string_view text) {
  std::string events;
  while (!text.empty()) {
    std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    while (line.ends_with(',')) line.remove_suffix(1);
    if (try_from_text(line)) events.append(events.empty() ? "" : ",\n").append(line);
  }
  return events;
}

}  // namespace

TraceSession::TraceSession(const Options& options) {
  if (options.file.empty() && !options.verbose) return;
  Destinations settings{.owner = ::getpid(), .began = Clock::now(), .verbose = options.verbose};
  if (!options.file.empty()) open(options.file, opening_of(settings));
  settings.descriptor = descriptor_.get();
  export_settings(settings);
}

TraceSession::~TraceSession() {
  remove_settings();
  if (!descriptor_) return;
  try {
    finish();
  } catch (const std::exception& error) {
    std::fprintf(stderr, "ara: the trace is left without its closing bracket: %s\n", error.what());
  }
}

void TraceSession::open(const std::filesystem::path& file, std::string_view opening) {
  const std::string failure = "cannot write the trace " + file.string();
  std::error_code missing;
  if (std::filesystem::is_other(file, missing)) throw std::runtime_error(failure + ": not a regular file");
  descriptor_ = Descriptor(::open(file.c_str(), O_RDWR | O_CREAT | O_TRUNC | O_APPEND | O_CLOEXEC, 0666));
  if (!descriptor_) throw std::system_error(errno, std::generic_category(), failure);
  if (::write(descriptor_.get(), opening.data(), opening.size()) < 0)
    throw std::system_error(errno, std::generic_category(), failure);
  file_ = std::filesystem::canonical(file);
}

/// Writes a new file of the same name instead of appending: a snapshot writer or a worker can outlive `ara
/// play`, and would append events after the closing bracket.
void TraceSession::finish() const {
  write_file_atomically(file_, "[\n" + whole_events(read_needed_file(file_)) + "\n]\n");
}

}  // namespace ara::trace
