#include "runtime/engine/inspect/actions.hpp"

#include <algorithm>

#include "runtime/base/support/files.hpp"
#include "runtime/base/support/suggest.hpp"
#include "runtime/data/schema/names.hpp"
#include "runtime/data/value/asset_paths.hpp"
#include "runtime/engine/ecs/paging.hpp"
#include "runtime/engine/inspect/commands.hpp"
#include "runtime/engine/inspect/describe.hpp"
#include "runtime/engine/inspect/edit_request.hpp"
#include "runtime/engine/inspect/output_paths.hpp"
#include "runtime/engine/inspect/selection.hpp"

namespace ara {
namespace {

constexpr std::uint64_t default_limit = 100;

class Request : WorldRequest {
 public:
  using WorldRequest::WorldRequest;

  Json call() {
    const Json none = Json::object();
    Json result = call_command(simulation_, text("command"), given("args") ? object("args") : none);
    game_.load_requested_scene();
    return {{"result", std::move(result)}};
  }

  Json enable() {
    std::vector<std::string> names;
    for (const schema::Function& function : game_.schema().functions) {
      const bool repeats = function.role == FunctionRole::system || function.role == FunctionRole::draw;
      if (repeats && std::ranges::count(names, function.name) == 0) names.push_back(function.name);
    }
    for (const LayoutPtr& type : simulation_.bound->behaviours) names.push_back(type->name);
    for (const std::string& faulted : game_.disabled()) {
      if (arguments_.value("on", true) && std::ranges::count(names, faulted) == 0) names.push_back(faulted);
    }
    const std::string name = names[find_name("system", text("system"), names)];
    simulation_.caller.enable(name);
    if (arguments_.value("on", true)) {
      simulation_.switched_off.erase(name);
    } else {
      simulation_.switched_off.insert(name);
    }
    return {{"off", simulation_.switched_off}};
  }

  Json query() {
    check_shown_fields();
    const std::vector<std::pair<std::string, ComponentType*>> wanted = wanted_components();
    std::vector<const ComponentType*> types;
    types.reserve(wanted.size());
    for (const auto& [name, type] : wanted) types.push_back(type);
    const Entity after{given("after") ? count("after") : 0};
    const std::uint64_t limit = given("limit") ? count("limit") : default_limit;
    const EntityPage page =
        given("where") ? page_where(types, after, limit) : page_of(world_.store(), types, after, limit);
    Json rows = Json::array();
    for (const Entity entity : page.entities)
      rows.push_back({{"id", entity.id}, {"components", components_of(entity, wanted)}});
    Json result{{"total", page.total}, {"entities", std::move(rows)}};
    if (page.has_more && !page.entities.empty()) result["next_after"] = page.entities.back().id;
    return result;
  }

  Json forget() {
    if (given("type") == given("asset")) throw std::runtime_error("give either 'type' or 'asset'");
    if (given("asset")) {
      const std::uint32_t path_id = asset_path_id(text("asset"));
      if (!simulation_.assets.has(path_id)) throw std::runtime_error(text("asset") + " is not loaded");
      simulation_.assets.forget(path_id);
      game_.poll_assets();
      return Json::object();
    }
    ComponentType& type = dormant_type(text("type"));
    const std::vector<Entity> entities = type.dormant.entities();
    for (const Entity entity : entities) {
      if (!type.is_resource()) world_.erase(entity, type);
    }
    type.dormant = {};
    type.earlier.clear();
    return Json::object();
  }

  Json get() {
    check_shown_fields();
    if (given("entity") && !given("component") && !given("resource")) {
      return {{"id", live_entity().id}, {"components", components_of(live_entity(), {})}};
    }
    const auto [type, object] = target();
    return {{"fields", shown_fields_of(*type, object)}};
  }

  Json schema() { return describe_program(simulation_); }

  Json reset() {
    game_.reset();
    return {{"tick", game_.ticks()}};
  }

  Json snapshot() {
    game_.save_snapshot(output_path(game_, text("path"), arguments_.value("overwrite", false)));
    return {{"path", file().string()}, {"tick", game_.ticks()}};
  }

  Json restore() {
    game_.restore(read_needed_file(file()), text("path"));
    return {{"tick", game_.ticks()}};
  }

 private:
  std::filesystem::path file() const { return simulation_.options.root / text("path"); }

  void check_shown_fields() const {
    if (!given("fields")) return;
    std::vector<std::string> known;
    for (const LayoutPtr& layout : simulation_.bound->layouts.with_role()) {
      for (const schema::Field& field : layout->fields) known.push_back(field.name);
    }
    for (const Json& each : object("fields")) {
      const std::string name = each;
      if (std::ranges::count(known, name.substr(name.rfind('.') + 1)) == 0)
        throw std::runtime_error(unknown_name("field", name, known));
    }
  }

  Json shown_fields_of(const ComponentType& type, const void* at) const {
    return given("fields") ? only_fields(type.name, fields_of(type, at), object("fields"))
                           : fields_of(type, at);
  }

  EntityPage page_where(std::vector<const ComponentType*> types, Entity after, std::uint64_t limit) const {
    std::vector<std::pair<const ComponentType*, const Json*>> tests;
    for (const auto& [name, wanted] : object("where").get_ref<const Json::object_t&>()) {
      const ComponentType& type = *types.emplace_back(&type_named(name, false));
      if (!wanted.is_object()) throw std::runtime_error(R"(where must be like {"Ship": {"fuel": {"<": 5}}})");
      std::vector<std::string> fields;
      for (const schema::Field& field : type.layout->fields) fields.push_back(field.name);
      for (const auto& [field, value] : wanted.get_ref<const Json::object_t&>()) {
        if (std::ranges::count(fields, field) == 0)
          throw std::runtime_error(unknown_name("field", field, fields));
        ValueReader reader;
        if (value.is_string()) reader.read(type.name, *type.layout, Json::object({{field, value}}));
        reader.require_success();
      }
      tests.emplace_back(&type, &wanted);
    }
    EntityPage page;
    for (const Entity entity : page_of(world_.store(), types, {}, world_.store().population()).entities) {
      const auto passes = [&](const auto& test) {
        return matches(fields_of(*test.first, world_.object_of(entity, *test.first)), *test.second);
      };
      if (!std::ranges::all_of(tests, passes)) continue;
      ++page.total;
      if (entity <= after) continue;
      page.has_more = page.entities.size() == limit;
      if (!page.has_more) page.entities.push_back(entity);
    }
    return page;
  }

  /// The requested component types, each with its name as the request spelled it.
  std::vector<std::pair<std::string, ComponentType*>> wanted_components() const {
    std::vector<std::pair<std::string, ComponentType*>> wanted;
    if (!given("components")) return wanted;
    for (const Json& json : arguments_.at("components")) {
      const auto name = json.get<std::string>();
      wanted.emplace_back(name, &type_named(name, false));
    }
    return wanted;
  }

  ComponentType& dormant_type(const std::string& name) const {
    std::vector<std::string> names;
    for (ComponentType& type : world_.store().types()) {
      if (type.layout || type.dormant.entities().empty()) continue;
      if (type.name == name) return type;
      names.push_back(type.name);
    }
    throw std::runtime_error(unknown_name("dormant type", name, std::move(names)));
  }

  /// The entity's `wanted` components as JSON, or all its components if `wanted` is empty.
  Json components_of(Entity entity, std::vector<std::pair<std::string, ComponentType*>> wanted) const {
    if (wanted.empty()) {
      for (ComponentType* type : world_.commands().types_of(entity)) {
        if (type->layout) wanted.emplace_back(type->name, type);
      }
    }
    Json components = Json::object();
    for (const auto& [name, type] : wanted)
      components[name] = shown_fields_of(*type, world_.object_of(entity, *type));
    return components;
  }
};

template <class Kind, Json (Kind::*Method)()>
Json serve(Editor& editor, const Json& arguments) {
  Kind request(editor, arguments);
  return (request.*Method)();
}

const std::map<std::string_view, Json (*)(Editor&, const Json&)> handlers{
    {"call", serve<Request, &Request::call>},
    {"enable", serve<Request, &Request::enable>},
    {"query", serve<Request, &Request::query>},
    {"get", serve<Request, &Request::get>},
    {"schema", serve<Request, &Request::schema>},
    {"reset", serve<Request, &Request::reset>},
    {"snapshot", serve<Request, &Request::snapshot>},
    {"restore", serve<Request, &Request::restore>},
    {"forget", serve<Request, &Request::forget>},
    {"set", serve<EditRequest, &EditRequest::set>},
    {"add", serve<EditRequest, &EditRequest::add>},
    {"remove", serve<EditRequest, &EditRequest::remove>},
    {"spawn", serve<EditRequest, &EditRequest::spawn>},
    {"despawn", serve<EditRequest, &EditRequest::despawn>},
    {"duplicate", serve<EditRequest, &EditRequest::duplicate>},
    {"undo", serve<EditRequest, &EditRequest::undo>},
    {"redo", serve<EditRequest, &EditRequest::redo>},
    {"save_scene", serve<EditRequest, &EditRequest::save_scene>},
};

}  // namespace

bool is_world_action(std::string_view action) { return handlers.contains(action); }

std::string perform_action(Editor& editor, std::string_view action, std::string_view arguments) {
  const auto handler = handlers.find(action);
  if (handler == handlers.end()) throw std::runtime_error("unknown action '" + std::string(action) + "'");
  return to_text(handler->second(editor, from_text(arguments)));
}

}  // namespace ara
