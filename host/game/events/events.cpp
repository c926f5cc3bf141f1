#include "host/game/events/events.hpp"

#include <utility>

#include "runtime/base/support/diagnostic_text.hpp"

namespace ara::host {

Reload to_reload(const ReloadReport& report) {
  Reload reload{.level = static_cast<int>(report.level),
                .applied = report.applied,
                .reason = report.reason,
                .files = report.files,
                .reset = report.reset,
                .work = {.route = route_names.at(static_cast<std::size_t>(report.work.route)),
                         .why = report.work.why,
                         .files = report.work.files,
                         .functions = report.work.functions}};
  for (const ModuleChange& module : report.modules) reload.modules.push_back(module.name);
  for (const Migration& migration : report.migrations) reload.migrated.push_back(migration.type);
  for (const Diagnostic& diagnostic : report.diagnostics) reload.diagnostics.push_back(line_of(diagnostic));
  return reload;
}

std::string to_text(const std::vector<Diagnostic>& diagnostics) {
  std::string text;
  for (const Diagnostic& diagnostic : diagnostics) text += (text.empty() ? "" : "\n") + line_of(diagnostic);
  return text;
}

Event reload_event(std::uint64_t tick, const ReloadReport& report) {
  return {.kind = Event::Kind::reload,
          .tick = tick,
          .failed = !report.applied,
          .message = report.applied ? report.reason : to_text(report.diagnostics),
          .reload = to_reload(report)};
}

Event fault_event(std::uint64_t tick, const Fault& fault) {
  Event event{
      .kind = Event::Kind::fault, .tick = tick, .failed = true, .name = fault.name, .message = fault.message};
  for (const StackFrame& frame : fault.backtrace) {
    event.message += "\n  " + frame.function + " at " + line_of(frame.where);
  }
  return event;
}

Event asset_event(std::uint64_t tick, const AssetReport& report) {
  return {.kind = Event::Kind::asset,
          .tick = tick,
          .failed = !report.applied,
          .name = report.path,
          .message = to_text(report.diagnostics)};
}

void EventQueue::deliver() {
  for (const Event& event : std::exchange(waiting_, {})) {
    if (listener_) listener_(event);
  }
}

}  // namespace ara::host
