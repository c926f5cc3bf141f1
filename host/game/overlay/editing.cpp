#include "host/game/overlay/editing.hpp"

#include <imgui.h>

#include <ara/hierarchy.hpp>

namespace ara {

std::optional<Json> EditingSession::act(const std::string& action, const Json& arguments) {
  ++edits;
  try {
    message.clear();
    return from_text(hooks.perform(action, to_text(arguments)));
  } catch (const std::exception& error) {
    message = error.what();
    return std::nullopt;
  }
}

void EditingSession::set(Json arguments) {
  arguments["continues"] = is_in_gesture_;
  is_in_gesture_ |= act("set", arguments).has_value();
}

void EditingSession::duplicate() {
  if (const auto copy = selected ? act("duplicate", {{"entity", selected.id}}) : std::nullopt)
    selected = {copy->at("entity")};
}

void EditingSession::despawn() {
  if (selected) act("despawn", {{"entity", selected.id}});
}

void EditingSession::save() {
  const std::optional<Json> saved = act("save_scene");
  if (saved && !saved->at("left_out").empty())
    message = "Not saved: " + saved->at("left_out")[0].get<std::string>();
}

std::string short_name(const std::string& name) { return name.substr(name.rfind(':') + 1); }

std::string label_of(LiveWorld& world, Entity entity) {
  const ComponentType* names = world.store().find_type(detail::type_id<Name>().key);
  const auto* name = names != nullptr ? static_cast<const Name*>(world.object_of(entity, *names)) : nullptr;
  if (name != nullptr && !name->text.empty()) return name->text.substr(0, 100);
  std::string label;
  for (const ComponentType* type : world.commands().types_of(entity)) {
    if (type->layout && !type->name.starts_with("ara::"))
      label += (label.empty() ? "" : " ") + short_name(type->name);
  }
  return label.empty() ? "entity" : label;
}

void show_doc(const std::string& doc) {
  if (doc.empty() || !ImGui::IsItemHovered()) return;
  ImGui::BeginTooltip();
  ImGui::PushTextWrapPos(320);
  ImGui::TextUnformatted(doc.c_str());
  ImGui::PopTextWrapPos();
  ImGui::EndTooltip();
}

}  // namespace ara
