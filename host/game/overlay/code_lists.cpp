#include "host/game/overlay/code_lists.hpp"

#include <imgui.h>
#include <imgui_stdlib.h>

#include "host/game/overlay/palette.hpp"

namespace ara {

void SystemList::draw() {
  const BoundSchema& bound = *session_.simulation().bound;
  const auto draw_all = [&](FunctionRole role) {
    for (const schema::Function& function : bound.schema.functions) {
      if (function.role != role) continue;
      ImGui::PushID(function.symbol.c_str());
      role == FunctionRole::command ? draw_command(function) : draw_system(function.name, function.doc);
      ImGui::PopID();
    }
  };
  if (ImGui::CollapsingHeader("Commands", ImGuiTreeNodeFlags_DefaultOpen)) draw_all(FunctionRole::command);
  if (ImGui::CollapsingHeader("Each tick", ImGuiTreeNodeFlags_DefaultOpen)) {
    draw_all(FunctionRole::system);
    for (const LayoutPtr& behaviour : bound.behaviours) draw_system(behaviour->name, behaviour->doc);
  }
  if (ImGui::CollapsingHeader("Each frame", ImGuiTreeNodeFlags_DefaultOpen)) draw_all(FunctionRole::draw);
}

void SystemList::draw_system(const std::string& name, const std::string& doc) {
  Simulation& simulation = session_.simulation();
  const bool has_faulted = std::ranges::count(simulation.caller.disabled(), name) != 0;
  bool is_on = !has_faulted && !simulation.switched_off.contains(name);
  ImGui::AlignTextToFramePadding();
  if (has_faulted) {
    ImGui::TextColored(palette::error, "  faulted");
  } else {
    const auto time = simulation.milliseconds.find(name);
    is_on&& time != simulation.milliseconds.end() ? ImGui::TextDisabled("%6.2f ms", time->second)
                                                  : ImGui::TextDisabled("%9s", "");
  }
  ImGui::SameLine();
  if (ImGui::Checkbox(name.c_str(), &is_on)) session_.act("enable", {{"system", name}, {"on", is_on}});
  show_doc(doc);
}

void SystemList::draw_command(const schema::Function& command) {
  const bool is_pressed = ImGui::Button(command.name.c_str());
  show_doc(command.doc);
  if (results_.contains(command.name)) {
    ImGui::SameLine();
    ImGui::TextColored(palette::good, "%.200s", results_[command.name].c_str());
  }
  Json given = Json::object();
  for (const schema::Parameter& parameter : command.parameters) {
    if (parameter.supply != Supply::argument) continue;
    std::string& typed = arguments_[command.name][parameter.name];
    ImGui::SetNextItemWidth(ImGui::GetContentRegionAvail().x / 2);
    ImGui::InputTextWithHint(parameter.name.c_str(), parameter.type.c_str(), &typed);
    const bool is_text = session_.simulation().bound->layouts.at(parameter.type)->kind == TypeKind::string;
    if (is_pressed && !typed.empty())
      given[parameter.name] = is_text ? Json(typed) : try_from_text(typed).value_or(Json(typed));
  }
  if (!is_pressed) return;
  results_.erase(command.name);
  if (const std::optional<Json> reply = session_.act("call", {{"command", command.name}, {"args", given}}))
    results_[command.name] = reply->at("result").is_null() ? "done" : to_text(reply->at("result"));
}

void draw_assets(const AssetLibrary& assets) {
  const std::map<std::string, bool> all = assets.list();
  if (all.empty()) ImGui::TextDisabled("The game has loaded no asset.");
  for (const auto& [path, is_good] : all) {
    ImGui::TextColored(is_good ? palette::good : palette::error, is_good ? "loaded" : "failed");
    ImGui::SameLine();
    ImGui::TextUnformatted(path.c_str());
  }
}

}  // namespace ara
