#include "runtime/base/trace/settings.hpp"

#include <csignal>
#include <cstdlib>
#include <sstream>

namespace ara::trace {
namespace {

constexpr const char* variable = "ARA_TRACE";

}  // namespace

std::string opening_of(const Destinations& settings) {
  const auto began = std::chrono::duration_cast<std::chrono::microseconds>(settings.began.time_since_epoch());
  return "[\n"
         R"({"ph":"M","name":"process_sort_index","args":{"sort_index":-1},"pid":)" +
         std::to_string(settings.owner) + R"(,"ts":)" + std::to_string(began.count()) + "}";
}

void export_settings(const Destinations& settings) {
  std::ostringstream text;
  text << settings.owner << ' ' << settings.began.time_since_epoch().count() << ' ' << settings.verbose << ' '
       << settings.descriptor;
  ::setenv(variable, text.str().c_str(), 1);
}

std::optional<Destinations> inherited_settings() {
  const char* value = std::getenv(variable);
  if (value == nullptr) return {};
  Destinations settings;
  Clock::rep began = 0;
  std::istringstream text(value);
  text >> settings.owner >> began >> settings.verbose >> settings.descriptor;
  if (!text || settings.owner <= 0 || ::kill(settings.owner, 0) != 0) return {};
  settings.began = Instant(Clock::duration(began));
  return settings;
}

void remove_settings() { ::unsetenv(variable); }

}  // namespace ara::trace
