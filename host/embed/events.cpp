#include "host/embed/events.hpp"

#include <array>
#include <utility>

namespace ara::host {
namespace {

std::string to_text(const Location& where) {
  std::string text = where.file;
  if (where.line != 0) text += ":" + std::to_string(where.line);
  if (where.column != 0) text += ":" + std::to_string(where.column);
  return text;
}

std::string to_text(const Diagnostic& diagnostic) {
  constexpr std::array severities{"note: ", "warning: ", "error: "};
  const std::string place = diagnostic.where.file.empty() ? "" : to_text(diagnostic.where) + ": ";
  return place + severities.at(static_cast<std::size_t>(diagnostic.severity)) + diagnostic.message;
}

}  // namespace

Reload to_reload(const ReloadReport& report) {
  Reload reload{.level = static_cast<int>(report.level),
                .applied = report.applied,
                .reason = report.reason,
                .files = report.files,
                .reset = report.reset};
  for (const ModuleChange& module : report.modules) reload.modules.push_back(module.name);
  for (const Migration& migration : report.migrations) reload.migrated.push_back(migration.type);
  for (const Diagnostic& diagnostic : report.diagnostics) reload.diagnostics.push_back(to_text(diagnostic));
  return reload;
}

std::string to_text(const std::vector<Diagnostic>& diagnostics) {
  std::string text;
  for (const Diagnostic& diagnostic : diagnostics) text += (text.empty() ? "" : "\n") + to_text(diagnostic);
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
    event.message += "\n  " + frame.function + " at " + to_text(frame.where);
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
