#include "host/tool/mcp/tool.hpp"

#include <cereal/external/base64.hpp>

#include "host/tool/control/actions.hpp"

namespace ara::mcp {
namespace {

using control::ActionParameter;
using control::ValueKind;

constexpr const char* introduction = R"(Play a C++ game and edit it while it runs; it keeps its state.
Begin with start (headless and paused give you control of time), which lists the source files, and schema. Then read, write with wait: true, and look at report.applied and report.diagnostics. Check your work with step, query, get, call and screenshot; events has faults.
Game code is C++20 that includes <ara/ara.hpp>:
  struct ARA_COMPONENT Ship { float fuel = 80; };  struct ARA_RESOURCE Score { int points = 0; };
  ARA_STARTUP void populate(ara::World& world) { world.spawn(Ship{}); }  // once; editing it needs reset
  ARA_SYSTEM void burn(ara::Query<Ship> ships, const ara::Time& time) { ships.each([&](Ship& s) { s.fuel -= time.dt; }); }
  ARA_COMMAND int award(Score& score, int points) { return score.points += points; }  // for call
  ARA_DRAW void draw(ara::Canvas& canvas) { canvas.circle(40, 40, 10, ara::Color{1, 0, 0}); }  // pixels from the top left
World has spawn, despawn, alive, add, remove<T>, get<T>, resource<T>, query<Ts...> and attach<Behaviour>. each may take an ara::Entity first. const ara::Input& has down("left"), pressed("space") and mouse. Canvas has clear(color), rect(x, y, w, h, color), line(x1, y1, x2, y2, color) and text(x, y, text, color, size).
Give an action's arguments beside `action`, such as {"action": "step", "ticks": 60}. The actions (? marks what is optional):)";

OrderedJson schema_of(ValueKind kind);

OrderedJson edit_schema() {
  OrderedJson properties;
  for (const ActionParameter& parameter : control::edit_parameters()) {
    properties[std::string(parameter.name)] = schema_of(parameter.kind);
  }
  return {{"type", "object"}, {"properties", properties}, {"required", {"path"}}};
}

OrderedJson schema_of(ValueKind kind) {
  switch (kind) {
    case ValueKind::boolean:
      return {{"type", "boolean"}};
    case ValueKind::count:
      return {{"type", "integer"}, {"minimum", 0}};
    case ValueKind::text:
      return {{"type", "string"}};
    case ValueKind::text_or_null:
      return {{"type", OrderedJson::array({"string", "null"})}};
    case ValueKind::names:
      return {{"type", "array"}, {"items", {{"type", "string"}}}};
    case ValueKind::object:
      return {{"type", "object"}};
    case ValueKind::edits:
      return {{"type", "array"}, {"items", edit_schema()}};
  }
  return {};
}

/// Many clients do not support a top-level choice of schemas, so all actions share one flat object. Actions
/// share argument names, so each property's description covers every action that uses it.
OrderedJson input_schema() {
  OrderedJson names = OrderedJson::array();
  std::map<std::string, std::map<ValueKind, OrderedJson>> kinds;
  std::map<std::string, std::string> docs;
  for (const control::ActionSpec& action : control::all_actions()) {
    names.push_back(action.name);
    for (const ActionParameter& parameter : action.parameters) {
      const std::string name(parameter.name);
      kinds[name][parameter.kind] = schema_of(parameter.kind);
      docs[name].append(docs[name].empty() ? "" : " ").append(action.name).append(": ").append(parameter.doc);
    }
  }
  OrderedJson properties = {{"action", {{"type", "string"}, {"enum", names}}}};
  for (const auto& [name, schemas] : kinds) {
    OrderedJson choices = OrderedJson::array();
    for (const auto& [kind, schema] : schemas) choices.push_back(schema);
    properties[name] = choices.size() == 1 ? choices.front() : OrderedJson{{"anyOf", choices}};
    properties[name]["description"] = docs[name];
  }
  return {{"type", "object"}, {"properties", properties}, {"required", {"action"}}};
}

OrderedJson text_content(const control::Answer& answer) { return {{"type", "text"}, {"text", answer.json}}; }

}  // namespace

OrderedJson tool_definition() {
  std::string description = introduction;
  for (const control::ActionSpec& action : control::all_actions()) {
    description.append("\n- ").append(control::signature_of(action)).append(": ").append(action.doc);
  }
  return {{"name", tool_name},
          {"title", "Play and edit the game"},
          {"description", description},
          {"inputSchema", input_schema()}};
}

void add_default_limit(const std::string& action, OrderedJson& arguments) {
  if (action == "events") arguments.emplace("limit", 100U);
  if (action == "read") arguments.emplace("limit", 2000U);
}

void check_output_path(const std::string& action, const OrderedJson& arguments,
                       const control::Remote& remote) {
  const auto path = arguments.find("path");
  if ((action != "snapshot" && action != "screenshot") || path == arguments.end() || !path->is_string())
    return;
  const std::string extension = action == "snapshot" ? ".json" : ".png";
  const std::filesystem::path root = remote.project().root;
  const std::filesystem::path file = std::filesystem::weakly_canonical(root / path->get<std::string>());
  if (file.extension() != extension || *file.lexically_relative(root).begin() == "..") {
    throw std::invalid_argument("path must lead to a " + extension + " file inside the project");
  }
}

OrderedJson tool_result(const control::Answer& answer) {
  OrderedJson result = {{"content", OrderedJson::array({text_content(answer)})},
                        {"isError", answer.failed()}};
  if (!answer.failed()) result["structuredContent"] = OrderedJson::parse(answer.json);
  return result;
}

OrderedJson tool_result_with_image(const control::Answer& answer, const std::string& png) {
  const std::string data =
      cereal::base64::encode(reinterpret_cast<const unsigned char*>(png.data()), png.size());
  const OrderedJson image = {{"type", "image"}, {"mimeType", "image/png"}, {"data", data}};
  return {{"content", OrderedJson::array({text_content(answer), image})}, {"isError", false}};
}

}  // namespace ara::mcp
