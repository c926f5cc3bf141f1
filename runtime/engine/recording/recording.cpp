#include "runtime/engine/recording/recording.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "runtime/base/json_text/json_text.hpp"
#include "runtime/base/support/clock.hpp"
#include "runtime/base/support/count.hpp"

namespace ara {
namespace {

constexpr const char* version_key = "ara_recording";
constexpr std::uint64_t newest_version = 1;
constexpr std::uint64_t most_ticks = std::uint64_t{1} << 40;

void require(bool holds, const char* what) {
  if (!holds) throw std::invalid_argument(what);
}

RecordedTicks read_ticks(const OrderedJson& json) {
  require(json.at("ticks").is_number_unsigned() && json.at("ticks") != 0 && json.at("ticks") <= most_ticks,
          "an entry's ticks are not a count");
  RecordedTicks ticks{json.at("ticks"),
                      {.mouse_x = json.at("mouse").at(0),
                       .mouse_y = json.at("mouse").at(1),
                       .wheel = json.value("wheel", 0.0F)}};
  require(std::isfinite(ticks.controls.mouse_x) && std::isfinite(ticks.controls.mouse_y) &&
              std::isfinite(ticks.controls.wheel),
          "the mouse is out of range");
  for (const std::string& key : json.at("keys").get<std::vector<std::string>>())
    ticks.controls.keys.insert(key);
  return ticks;
}

Recording read_version_1(const OrderedJson& json) {
  Recording recording{json.at("tick_rate"), json.value("snapshot", "")};
  require(recording.tick_rate >= least_tick_rate && recording.tick_rate <= most_tick_rate,
          "its tick rate is out of range");
  if (json.contains("outcome")) {
    recording.outcome = parse_count(json.at("outcome").get<std::string>());
    require(recording.outcome.has_value(), "its outcome is not a number");
  }
  require(json.at("entries").is_array(), "its entries are not a list");
  for (const OrderedJson& entry : json.at("entries")) {
    if (!entry.contains("action")) {
      recording.entries.emplace_back(read_ticks(entry));
      continue;
    }
    const RecordedAction action{entry.at("action"), entry.at("arguments")};
    require(is_recorded_action(action.name), "it has an action that cannot be replayed");
    require(action.name == "restore" || parse_json(action.arguments).is_object(),
            "an action's arguments are not an object");
    recording.entries.emplace_back(action);
  }
  require(recording.ticks() <= most_ticks, "it is too long");
  return recording;
}

}  // namespace

std::uint64_t Recording::ticks() const {
  std::uint64_t total = 0;
  for (const auto& entry : entries) {
    if (const auto* run = std::get_if<RecordedTicks>(&entry)) total += run->count;
  }
  return total;
}

bool is_recorded_action(std::string_view name) {
  constexpr std::array names{"call",      "set",  "spawn", "despawn", "add",   "remove",
                             "duplicate", "undo", "redo",  "forget",  "reset", "restore"};
  return std::ranges::count(names, name) != 0;
}

std::string write_recording(const Recording& recording) {
  OrderedJson head{{version_key, newest_version}, {"tick_rate", recording.tick_rate}};
  if (recording.outcome) head["outcome"] = std::to_string(*recording.outcome);
  if (!recording.snapshot.empty()) head["snapshot"] = recording.snapshot;
  std::string text = to_text(head);
  text.replace(text.size() - 1, 1, ",\"entries\":[");
  const char* separator = "\n";
  for (const auto& entry : recording.entries) {
    const auto* run = std::get_if<RecordedTicks>(&entry);
    const auto* action = std::get_if<RecordedAction>(&entry);
    text += std::exchange(separator, ",\n");
    OrderedJson json = run != nullptr
                           ? OrderedJson{{"ticks", run->count},
                                         {"keys", run->controls.keys},
                                         {"mouse", {run->controls.mouse_x, run->controls.mouse_y}}}
                           : OrderedJson{{"action", action->name}, {"arguments", action->arguments}};
    if (run != nullptr && run->controls.wheel != 0) json["wheel"] = run->controls.wheel;
    text += to_text(json);
  }
  return text + "]}\n";
}

Recording read_recording(const std::string& file, std::string_view text) {
  try {
    const OrderedJson json = parse_json(text);
    if (!json.contains(version_key)) throw std::runtime_error(file + " is not a recording");
    const OrderedJson& version = json.at(version_key);
    require(version.is_number_unsigned() && version != 0, "its version is not a number");
    if (version > newest_version)
      throw std::runtime_error(file + " is a recording of version " + to_text(version) +
                               ", from a later Ara. This one reads up to version " +
                               std::to_string(newest_version));
    return read_version_1(json);
  } catch (const std::invalid_argument& error) {
    throw std::runtime_error(file + " is damaged: " + error.what());
  } catch (const OrderedJson::exception& error) {
    throw std::runtime_error(file + " is damaged: " + error.what());
  }
}

}  // namespace ara
