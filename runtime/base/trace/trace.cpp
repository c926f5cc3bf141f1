#include "runtime/base/trace/trace.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <iomanip>
#include <optional>
#include <sstream>

#include "runtime/base/json_text/json_text.hpp"
#include "runtime/base/support/descriptor.hpp"
#include "runtime/base/trace/settings.hpp"

namespace ara::trace {
namespace {

// These globals are trivially destructible, since other threads may still record while the process exits.
std::atomic<bool> recording = false;
Destinations settings;
std::array<char, 64> process_name{};
std::atomic<int> own_descriptor = -1;
std::atomic<std::uint64_t> last_async_id = 0;

/// Runs `record`, swallowing exceptions and preserving errno, so that tracing cannot disturb the traced code.
template <class Function>
void quietly(const Function& record) noexcept {
  const int saved = errno;
  try {
    record();
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): out of memory; the event is lost.
  }
  errno = saved;
}

/// Identifies the file by its first bytes, since inode numbers are soon reused.
bool is_trace_file(int descriptor) {
  struct stat status{};
  if (::fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode)) return false;
  const std::string expected = opening_of(settings);
  std::string found(expected.size(), '\0');
  return ::pread(descriptor, found.data(), found.size(), 0) > 0 && found == expected;
}

/// Returns a descriptor for the trace file, or -1. The cached one is checked at every use: a forked process
/// or the game may have closed it and reused its number.
int trace_file() {
  int known = own_descriptor;
  if (is_trace_file(known)) return known;

  const std::string path =
      "/proc/" + std::to_string(settings.owner) + "/fd/" + std::to_string(settings.descriptor);
  struct stat status{};
  if (::stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return -1;
  Descriptor opened(::open(path.c_str(), O_RDWR | O_APPEND | O_CLOEXEC));
  if (!is_trace_file(opened.get())) return -1;
  return own_descriptor.compare_exchange_strong(known, opened.get()) ? opened.release() : known;
}

double microseconds(Clock::duration span) { return std::chrono::duration<double, std::micro>(span).count(); }

Json event(const char* phase, Instant when, std::string_view name, std::string_view detail) {
  Json json = {{"ph", phase},       {"cat", "ara"},      {"name", name},
               {"pid", ::getpid()}, {"tid", ::gettid()}, {"ts", microseconds(when.time_since_epoch())}};
  if (!detail.empty()) json["args"]["detail"] = detail;
  return json;
}

/// Uses a single write, so that events from different processes never interleave. Each comma precedes its
/// event, so the file only ever lacks its closing bracket, which trace viewers allow.
void append(std::initializer_list<Json> events) {
  if (settings.descriptor < 0) return;
  std::string text;
  for (const Json& json : events) text += ",\n" + to_text(json);
  [[maybe_unused]] const ssize_t written = ::write(trace_file(), text.data(), text.size());
}

std::string on_one_line(std::string_view text) {
  const bool plain = std::ranges::none_of(text, [](unsigned char byte) { return byte < ' '; });
  return plain ? std::string(text) : to_text<Json>(text);
}

void log(Instant now, std::string_view name, std::string_view detail, std::optional<Instant> start = {}) {
  if (!settings.verbose) return;
  std::ostringstream line;
  line.imbue(std::locale::classic());
  line << std::fixed << std::setprecision(4) << '[' << std::setw(9)
       << std::chrono::duration<double>(now - settings.began).count() << ' ' << process_name.data() << ' '
       << ::getpid() << "] " << on_one_line(name);
  if (start) line << " (" << std::setprecision(2) << milliseconds(now - *start) << " ms)";
  if (!detail.empty()) line << ": " << on_one_line(detail);
  line << '\n';
  // Not through stderr's stream: another thread could hold its lock at a fork.
  [[maybe_unused]] const ssize_t written = ::write(STDERR_FILENO, line.view().data(), line.view().size());
}

}  // namespace

void name_process(std::string_view name) {
  quietly([&] {
    if (const auto inherited = inherited_settings()) {
      settings = *inherited;
      recording = true;
    }
    if (!enabled()) return;
    process_name = {};
    name.copy(process_name.data(), process_name.size() - 1);
    Json metadata = event("M", Clock::now(), "process_name", {});
    metadata["args"]["name"] = name;
    append({metadata});
  });
}

bool enabled() { return recording.load(std::memory_order_relaxed); }

Span::Span(std::string_view name, std::string_view detail) {
  if (!enabled()) return;
  quietly([&] {
    name_ = name;
    detail_ = detail;
    start_ = Clock::now();
  });
}

Span::~Span() {
  if (start_ == Instant()) return;
  quietly([&] {
    const Instant now = Clock::now();
    Json complete = event("X", start_, name_, detail_);
    complete["dur"] = microseconds(now - start_);
    append({complete});
    log(now, name_, detail_, start_);
  });
}

void span_since(Instant start, std::string_view name, std::string_view detail) {
  if (!enabled()) return;
  quietly([&] {
    const Instant now = Clock::now();
    Json begin = event("b", start, name, detail);
    Json end = event("e", now, name, {});
    begin["id2"]["local"] = end["id2"]["local"] = std::to_string(++last_async_id);
    append({begin, end});
    log(now, name, detail, start);
  });
}

void note(std::string_view name, std::string_view detail) {
  if (!enabled()) return;
  quietly([&] {
    const Instant now = Clock::now();
    Json instant = event("i", now, name, detail);
    instant["s"] = "t";
    append({instant});
    log(now, name, detail);
  });
}

}  // namespace ara::trace
