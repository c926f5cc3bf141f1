#include "host/game/overlay/value_editor.hpp"

#include <imgui_internal.h>
#include <imgui_stdlib.h>

#include "runtime/engine/editing/value_paths.hpp"

namespace ara {
namespace {

constexpr std::size_t most_elements = 200;

/// The names of its fields run together, such as "xy". Empty unless each is one letter and a number.
std::string letters_of(const Layout& layout, const Json& value) {
  std::string letters;
  for (const schema::Field& field : layout.fields) {
    if (field.name.size() != 1 || !value.contains(field.name) || !value[field.name].is_number()) return "";
    letters += field.name;
  }
  return letters.size() <= 4 ? letters : "";
}

bool can_grow(const Layout& layout) {
  return layout.kind == TypeKind::sequence || layout.kind == TypeKind::set || layout.kind == TypeKind::map;
}

template <class Number>
std::optional<Json> drag(Number number, ImGuiDataType type, float speed, const std::string& format) {
  if (!ImGui::DragScalar("##value", type, &number, speed, nullptr, nullptr, format.c_str()))
    return std::nullopt;
  return Json(number);
}

}  // namespace

void ValueEditor::draw(const Json& target, const Layout& layout) {
  target_ = target;
  Json fields;
  try {
    fields = from_text(session_.hooks.perform("get", to_text(target))).at("fields");
  } catch (const std::exception& error) {
    return ImGui::TextWrapped("%s", error.what());
  }
  if (fields.empty() || !ImGui::BeginTable(layout.name.c_str(), 2, ImGuiTableFlags_SizingStretchProp)) return;
  ImGui::TableSetupColumn("name", ImGuiTableColumnFlags_WidthStretch, 0.44F);
  ImGui::TableSetupColumn("value", ImGuiTableColumnFlags_WidthStretch, 0.56F);
  draw_members(layout, fields);
  ImGui::EndTable();
}

Json ValueEditor::arguments(std::optional<Json> value) const {
  Json all = target_;
  all["at"] = pointer_of(path_);
  if (value) all["value"] = std::move(*value);
  return all;
}

void ValueEditor::draw_members(const Layout& layout, const Json& value) {
  for (std::size_t i = 0; i < layout.fields.size(); ++i) {
    const schema::Field& field = layout.fields[i];
    if (value.contains(field.name))
      draw_member(field.name, {field.name, field.doc}, layout.field_layouts[i], value[field.name]);
  }
  if (layout.kind == TypeKind::record) return;
  std::size_t shown = 0;
  for (const auto& item : value.items()) {
    if (++shown > most_elements) break;
    draw_member(item.key(), {item.key(), "", can_grow(layout)}, layout_below(layout, item.key()),
                item.value());
  }
}

void ValueEditor::draw_member(const std::string& key, const Row& row, const Layout* declared,
                              const Json& value) {
  const Layout* layout = declared != nullptr && !value.is_null() ? &without_optional(*declared) : nullptr;
  const std::string letters = layout != nullptr ? letters_of(*layout, value) : "";
  const bool has_rows = layout != nullptr && letters.empty() && value.is_structured() &&
                        (layout->kind == TypeKind::record || !layout->element_layouts.empty());
  path_.push_back(key);
  ImGui::PushID(key.c_str());
  ImGui::TableNextColumn();
  ImGui::AlignTextToFramePadding();
  const bool is_open =
      has_rows && ImGui::TreeNodeEx("rows", layout->fields.empty() ? 0 : ImGuiTreeNodeFlags_DefaultOpen, "%s",
                                    row.label.c_str());
  if (!has_rows) ImGui::TextUnformatted(row.label.c_str());
  show_doc(row.doc);

  ImGui::TableNextColumn();
  if (row.is_removable) {
    if (ImGui::Button("-")) session_.act("remove", arguments());
    ImGui::SameLine(0, 3);
  }
  ImGui::SetNextItemWidth(-FLT_MIN);
  if (has_rows) {
    if (can_grow(*layout)) draw_list_buttons(*layout, value);
  } else if (letters == "rgba" && layout->field_layouts[0]->kind == TypeKind::floating) {
    draw_colour(value);
  } else if (!letters.empty()) {
    draw_vector(*layout, value);
  } else if (layout != nullptr && !value.is_structured()) {
    draw_scalar(*layout, value);
  } else if (declared != nullptr && declared->kind == TypeKind::optional && value.is_null()) {
    if (ImGui::Button("none")) session_.act("set", arguments(default_element(*declared)));
  } else {
    ImGui::TextDisabled("%.60s", to_text(value).c_str());
  }
  if (is_open) {
    draw_members(*layout, value);
    ImGui::TreePop();
  }
  ImGui::PopID();
  path_.pop_back();
}

void ValueEditor::draw_list_buttons(const Layout& layout, const Json& value) {
  std::optional<std::string> key;
  if (layout.kind != TypeKind::map || value.is_object()) {
    const bool adds = ImGui::Button("+");
    if (adds && value.is_object()) ImGui::OpenPopup("key");
    if (adds && !value.is_object()) key = "-";
    ImGui::SameLine();
  }
  ImGui::TextDisabled("%zu in all", value.size());
  if (ImGui::BeginPopup("key")) {
    if (ImGui::IsWindowAppearing()) ImGui::SetKeyboardFocusHere();
    if (ImGui::InputText("key", &new_key_, ImGuiInputTextFlags_EnterReturnsTrue))
      key = std::exchange(new_key_, {});
    if (key) ImGui::CloseCurrentPopup();
    ImGui::EndPopup();
  }
  if (!key) return;
  path_.push_back(*key);
  session_.act("add", arguments());
  path_.pop_back();
}

void ValueEditor::draw_vector(const Layout& layout, const Json& value) {
  constexpr float gap = 3;
  const float width = (ImGui::GetContentRegionAvail().x + gap) / float(layout.fields.size()) - gap;
  for (std::size_t i = 0; i < layout.fields.size(); ++i) {
    const std::string& name = path_.emplace_back(layout.fields[i].name);
    if (i != 0) ImGui::SameLine(0, gap);
    ImGui::PushID(name.c_str());
    ImGui::SetNextItemWidth(width);
    draw_number(*layout.field_layouts[i], value[name], width > 70 ? name + " " : "");
    ImGui::PopID();
    path_.pop_back();
  }
}

void ValueEditor::draw_colour(const Json& value) {
  std::array<float, 4> colour{value["r"], value["g"], value["b"], value["a"]};
  if (ImGui::ColorEdit4(
          "##value", colour.data(),
          ImGuiColorEditFlags_NoInputs | ImGuiColorEditFlags_Float | ImGuiColorEditFlags_AlphaBar))
    session_.set(arguments(Json{{"r", colour[0]}, {"g", colour[1]}, {"b", colour[2]}, {"a", colour[3]}}));
  ImGui::SameLine();
  ImGui::TextDisabled("%.2g %.2g %.2g %.2g", colour[0], colour[1], colour[2], colour[3]);
}

void ValueEditor::draw_scalar(const Layout& layout, const Json& value) {
  if (layout.kind == TypeKind::enumeration) return draw_enum(layout, value);
  if (value.is_number()) return draw_number(layout, value);
  if (value.is_boolean()) {
    if (bool is_set = value; ImGui::Checkbox("##value", &is_set)) session_.set(arguments(is_set));
    return;
  }
  std::string text = value;  // Or a number that JSON lacks, such as "NaN".
  if (!ImGui::InputText("##value", &text)) return offer(std::nullopt);
  const Json number = layout.is_number() ? try_from_text(text).value_or(Json()) : Json();
  offer(std::make_optional(number.is_number() ? number : Json(text)));
}

void ValueEditor::draw_number(const Layout& layout, const Json& value, const std::string& prefix) {
  const bool is_real = layout.kind == TypeKind::floating;
  // In step with the value when the drag began, so that it can be fine and still pass through 0.
  if (!ImGui::IsAnyItemActive() || ImGui::IsMouseClicked(ImGuiMouseButton_Left)) {
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const float size = std::abs(value.get<float>());
    if (ImGui::IsMouseHoveringRect(corner,
                                   {corner.x + ImGui::CalcItemWidth(), corner.y + ImGui::GetFrameHeight()}))
      drag_speed_ = !is_real ? std::max(size / 200, 0.1F) : size == 0 ? 0.01F : size / 200;
  }
  offer(is_real ? drag<double>(value, ImGuiDataType_Double, drag_speed_, prefix + "%.6g")
        : layout.kind == TypeKind::signed_integer
            ? drag<std::int64_t>(value, ImGuiDataType_S64, drag_speed_, prefix + "%lld")
            : drag<std::uint64_t>(value, ImGuiDataType_U64, drag_speed_, prefix + "%llu"));
}

void ValueEditor::draw_enum(const Layout& layout, const Json& value) {
  const std::string current = value.is_string() ? value.get<std::string>() : to_text(value);
  if (!ImGui::BeginCombo("##value", current.c_str())) return;
  for (const schema::Enumerator& enumerator : layout.enumerators) {
    if (ImGui::Selectable(enumerator.name.c_str(), enumerator.name == current))
      session_.set(arguments(enumerator.name));
  }
  ImGui::EndCombo();
}

void ValueEditor::finish_typing() {
  if (typed_ && !ImGui::GetIO().WantTextInput) session_.act("set", *std::exchange(typed_, {}));
}

void ValueEditor::offer(std::optional<Json> changed) {
  if (changed && !ImGui::GetIO().WantTextInput) return session_.set(arguments(std::move(changed)));
  if (changed) {
    typed_ = arguments(std::move(changed));
    typed_in_ = ImGui::GetItemID();
  }
  if (!typed_ || typed_in_ != ImGui::GetItemID()) return;
  if (ImGui::IsKeyPressed(ImGui::GetKeyIndex(ImGuiKey_Escape))) {
    typed_.reset();
  } else if (!ImGui::IsItemActive()) {
    session_.act("set", *std::exchange(typed_, {}));
  }
}

}  // namespace ara
