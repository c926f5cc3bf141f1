#include "host/game/overlay/notices.hpp"

#include <algorithm>
#include <array>
#include <cstdio>
#include <ranges>

#include "host/game/overlay/palette.hpp"
#include "runtime/base/support/diagnostic_text.hpp"

namespace ara {
namespace {

constexpr float brief_seconds = 4;
constexpr std::size_t most_briefs = 4;
constexpr std::size_t most_diagnostics = 6;
constexpr std::size_t most_frames = 4;
constexpr float narrowest_brief = 360;
constexpr float widest_brief = 640;
constexpr float narrowest_problems = 480;
constexpr float margin = 16;
constexpr ImGuiWindowFlags passive = ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoInputs |
                                     ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoFocusOnAppearing;

void draw_diagnostics(const std::vector<Diagnostic>& diagnostics) {
  const std::size_t shown = std::min(diagnostics.size(), most_diagnostics);
  for (std::size_t i = 0; i < shown; ++i) draw_diagnostic(diagnostics[i]);
  if (shown < diagnostics.size())
    ImGui::TextDisabled("and %zu more in the terminal", diagnostics.size() - shown);
}

/// Without its parameters and template arguments.
std::string plain_function(const std::string& name) {
  constexpr std::string_view unnamed = "(anonymous namespace)::";
  std::string own = name;
  for (std::size_t at = 0; (at = own.find(unnamed, at)) != std::string::npos;) own.erase(at, unnamed.size());
  const bool is_lambda = own.find("operator()") != std::string::npos;
  const std::string outer = own.substr(0, own.find_first_of("(<"));
  return !is_lambda ? outer : outer == "operator" ? "a lambda" : "a lambda in " + outer;
}

void draw_fault(const FaultEvent& fault, bool is_disabled) {
  ImGui::TextColored(palette::error, is_disabled ? "%s is disabled until the next reload" : "%s has faulted",
                     fault.name.c_str());
  ImGui::TextUnformatted(fault.message.c_str());
  std::size_t shown = 0;
  for (const StackFrame& frame : fault.backtrace) {
    // Only the project's own frames have a file.
    if (!frame.where.file.empty() && ++shown <= most_frames)
      ImGui::TextDisabled("  %s  %s", line_of(frame.where).c_str(), plain_function(frame.function).c_str());
  }
}

}  // namespace

std::string heading_of(const ReloadReport& report) {
  std::array<char, 48> text{};
  std::snprintf(text.data(), text.size(), "L%d  %.1f ms", int(report.level), report.ms.total);
  return report.applied ? text.data() : "refused";
}

void draw_diagnostic(const Diagnostic& diagnostic) {
  if (!diagnostic.where.file.empty()) {
    ImGui::TextColored(palette::warning, "%s", line_of(diagnostic.where).c_str());
  }
  ImGui::TextUnformatted(diagnostic.message.c_str());
  if (diagnostic.source_line.empty()) return;
  ImGui::PushTextWrapPos(-1);  // A wrapped line would lose its caret.
  ImGui::TextDisabled("%s", diagnostic.source_line.c_str());
  if (diagnostic.where.column != 0) {
    const std::string before = diagnostic.source_line.substr(0, diagnostic.where.column - 1);
    ImGui::SetCursorPosX(ImGui::GetCursorPosX() + ImGui::CalcTextSize(before.c_str()).x);
    ImGui::TextColored(palette::error, "^");
  }
  ImGui::PopTextWrapPos();
}

void Notices::add(const ReloadReport& report) {
  errors_.clear();
  if (report.applied) {
    faults_.clear();
    add_brief({palette::of(report), heading_of(report), report.reason});
    for (const Diagnostic& diagnostic : report.diagnostics) {
      if (diagnostic.code == Code::values_lost) add_brief({palette::warning, "lost", diagnostic.message});
    }
    return;
  }
  std::ranges::copy_if(report.diagnostics, std::back_inserter(errors_), [](const Diagnostic& diagnostic) {
    return diagnostic.severity == Severity::error && diagnostic.code != Code::edit_failed;
  });
  if (errors_.empty()) errors_ = report.diagnostics;
}

void Notices::add(const FaultEvent& fault) {
  std::erase_if(faults_, [&](const FaultEvent& earlier) { return earlier.name == fault.name; });
  faults_.push_back(fault);
}

void Notices::add(const AssetEvent& asset) {
  if (asset.applied) {
    refused_assets_.erase(asset.path);
    add_brief({palette::good, asset.scene ? "scene" : "asset", asset.path});
  } else {
    refused_assets_[asset.path] = asset.diagnostics;
  }
}

void Notices::forget_mended(const std::vector<std::string>& disabled,
                            std::vector<std::string> unused_assets) {
  std::erase_if(faults_, [&](const FaultEvent& fault) {
    return std::ranges::count(disabled_, fault.name) > std::ranges::count(disabled, fault.name);
  });
  disabled_ = disabled;
  unused_assets_ = std::move(unused_assets);
}

void Notices::add_brief(Brief brief) {
  briefs_.push_back(std::move(brief));
  if (briefs_.size() > most_briefs) briefs_.pop_front();
}

void Notices::add(const Compiling& compiling) {
  compiling_since_ = compiling.is_under_way ? std::optional(Clock::now()) : std::nullopt;
}

/// Only once it has taken a while, or every quick save would flicker.
void Notices::draw_compiling() const {
  const std::chrono::duration<float> waited = Clock::now() - compiling_since_.value_or(Clock::now());
  if (waited < std::chrono::milliseconds(150)) return;
  ImGui::SetNextWindowPos({12, 12});
  ImGui::Begin("compiling", nullptr,
               ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoInputs | ImGuiWindowFlags_AlwaysAutoResize |
                   ImGuiWindowFlags_NoFocusOnAppearing);
  ImGui::TextColored(palette::accent, "Compiling, %.1f s", waited.count());
  ImGui::End();
}

void Notices::draw(float right, float height) {
  draw_compiling();
  draw_briefs(right);
  draw_problems(right, height);
}

void Notices::draw_briefs(float right) {
  const auto seconds_left = [now = Clock::now()](const Brief& brief) {
    return brief_seconds - std::chrono::duration<float>(now - brief.made).count();
  };
  std::erase_if(briefs_, [&](const Brief& brief) { return seconds_left(brief) <= 0; });
  if (briefs_.empty()) return;

  ImGui::PushStyleVar(ImGuiStyleVar_Alpha, std::min(seconds_left(briefs_.back()) * 2, 1.0F));
  ImGui::SetNextWindowPos({right - margin, margin}, ImGuiCond_Always, {1, 0});
  ImGui::Begin("notices", nullptr, passive);
  for (const Brief& brief : briefs_) {
    ImGui::TextColored(brief.color, "%s", brief.heading.c_str());
    if (right < narrowest_brief) continue;
    ImGui::SameLine();
    ImGui::PushTextWrapPos(std::min(right - 3 * margin, widest_brief));
    ImGui::Text("%.240s", brief.detail.c_str());
    ImGui::PopTextWrapPos();
  }
  ImGui::End();
  ImGui::PopStyleVar();
}

void Notices::draw_problems(float right, float height) const {
  const auto is_in_use = [this](const auto& asset) {
    return std::ranges::count(unused_assets_, asset.first) == 0;
  };
  if (errors_.empty() && faults_.empty() && std::ranges::none_of(refused_assets_, is_in_use)) return;
  // In a small window the box may lie over the panel, and what does not fit is cut off at its end.
  right = std::max(right, std::min(narrowest_problems, ImGui::GetIO().DisplaySize.x));
  ImGui::SetNextWindowSizeConstraints({0, 0}, {FLT_MAX, height * 0.6F});
  ImGui::SetNextWindowPos({margin, height - margin}, ImGuiCond_Always, {0, 1});
  ImGui::SetNextWindowSize({std::clamp(right - 2 * margin, 100.0F, 860.0F), 0});
  ImGui::PushStyleColor(ImGuiCol_Border, palette::error);
  ImGui::Begin("problems", nullptr, passive);
  ImGui::PushTextWrapPos();
  if (!errors_.empty()) {
    ImGui::TextColored(palette::error, "The edit failed; the last good code keeps running");
    draw_diagnostics(errors_);
  }
  for (const FaultEvent& fault : faults_) draw_fault(fault, std::ranges::count(disabled_, fault.name) != 0);
  for (const auto& [path, diagnostics] : refused_assets_ | std::views::filter(is_in_use)) {
    ImGui::TextColored(palette::error, "%s was not taken in", path.c_str());
    draw_diagnostics(diagnostics);
  }
  ImGui::PopTextWrapPos();
  ImGui::End();
  ImGui::PopStyleColor();
}

}  // namespace ara
