#include "host/game/overlay/timeline.hpp"

#include <cinttypes>

#include "host/game/overlay/notices.hpp"
#include "host/game/overlay/palette.hpp"

namespace ara {
namespace {

constexpr std::size_t most_entries = 100;

void draw_list(const char* label, const std::vector<std::string>& names) {
  for (const std::string& name : names) ImGui::Text("%s %s", label, name.c_str());
}

void draw_times(const Milliseconds& ms) {
  ImGui::Text("compile %.1f, link %.1f, swap %.2f ms", ms.compile, ms.link, ms.swap);
}

void draw_details(const ReloadReport& report) {
  if (report.applied) draw_times(report.ms);
  draw_list("file", report.files);
  for (const Migration& migration : report.migrations) {
    ImGui::Text("migrated %" PRIu64 " of %s", migration.count, migration.type.c_str());
    draw_list("  added", migration.added);
    draw_list("  dropped", migration.dropped);
    draw_list("  defaulted", migration.defaulted);
  }
  draw_list("reset", report.reset);
  for (const Diagnostic& diagnostic : report.diagnostics) draw_diagnostic(diagnostic);
}

}  // namespace

void Timeline::add(const ReloadReport& report, std::uint64_t tick) {
  entries_.push_front({++count_, tick, report});
  if (entries_.size() > most_entries) entries_.pop_back();
}

void Timeline::draw() const {
  ImGui::PushTextWrapPos();
  for (const Entry& entry : entries_) {
    ImGui::PushID(entry.number);
    ImGui::PushStyleColor(ImGuiCol_Text, palette::of(entry.report));
    const bool open = ImGui::TreeNode("entry", "%-16s", heading_of(entry.report).c_str());
    ImGui::PopStyleColor();
    ImGui::SameLine();
    ImGui::TextDisabled("tick %" PRIu64, entry.tick);
    if (!open) ImGui::Indent();
    if (!entry.report.reason.empty()) ImGui::TextUnformatted(entry.report.reason.c_str());
    if (open) {
      draw_details(entry.report);
      ImGui::TreePop();
    } else {
      ImGui::Unindent();
    }
    ImGui::Separator();
    ImGui::PopID();
  }
  ImGui::PopTextWrapPos();
}

}  // namespace ara
