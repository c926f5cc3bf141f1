#include "runtime/base/json_text/rewrite.hpp"

#include <algorithm>
#include <list>
#include <map>
#include <optional>

namespace ara {
namespace {

constexpr std::string_view json_space = " \t\r\n";
constexpr auto nowhere = std::string_view::npos;

std::string member_text(const std::string& key, const Json& value);

/// On one line, as a person would write it.
std::string spaced_text(const Json& value) {
  if (!value.is_structured()) return to_text(value);
  std::string inner = value.contains("id") ? member_text("id", value["id"]) : "";
  for (const auto& item : value.items()) {
    if (item.key() == "id") continue;
    inner += (inner.empty() ? "" : ", ") +
             (value.is_object() ? member_text(item.key(), item.value()) : spaced_text(item.value()));
  }
  return value.is_object() ? "{" + inner + "}" : "[" + inner + "]";
}

std::string member_text(const std::string& key, const Json& value) {
  return to_text(Json(key)) + ": " + spaced_text(value);
}

/// None unless each element has an id of its own.
std::optional<std::map<Json, const Json*>> elements_by_id(const Json& array) {
  std::map<Json, const Json*> found;
  for (const Json& element : array) {
    if (!element.contains("id") || !found.emplace(element["id"], &element).second) return std::nullopt;
  }
  return found;
}

/// Whether those that stay are in their old order, and before all that are new.
bool keeps_order(const Json& was, const Json& now, const std::map<Json, const Json*>& ids_now) {
  std::size_t next = 0;
  return std::all_of(was.begin(), was.end(), [&](const Json& element) {
    return !ids_now.contains(element["id"]) || now[next++]["id"] == element["id"];
  });
}

class JsonRewriter {
 public:
  explicit JsonRewriter(std::string_view text) : text_(text) {}

  std::string run(const Json& was, const Json& now) {
    change(skip_blank(text_.starts_with("\xEF\xBB\xBF") ? 3 : 0), was, now);
    const auto by_place = [](const Splice& a, const Splice& b) { return a.begin < b.begin; };
    splices_.sort(by_place);
    std::string result;
    std::size_t done = 0;
    for (const auto& [begin, end, with] : splices_) {
      result.append(text_.substr(done, std::max(begin, done) - done)).append(with);
      done = std::max(done, end);
    }
    return result.append(text_.substr(done));
  }

 private:
  struct Splice {
    std::size_t begin = 0;
    std::size_t end = 0;
    std::string with;
  };

  /// A member of an object, or an element of an array.
  struct Item {
    std::string key;
    std::size_t begin = 0;
    std::size_t value = 0;
    std::size_t end = 0;
    std::size_t comma = nowhere;
    bool stays = true;
  };

  std::size_t skip_blank(std::size_t at) const {
    while (text_[at = text_.find_first_not_of(json_space, at)] == '/')
      at = text_[at + 1] == '/' ? text_.find_first_of("\r\n", at) : text_.find("*/", at + 2) + 2;
    return at;
  }

  std::size_t end_of_value(std::size_t at) const {
    for (int depth = 0;; at = skip_blank(at)) {
      const char first = text_[at++];
      depth += (first == '{' || first == '[') - (first == '}' || first == ']');
      if (first == '"') {
        while (text_[at++] != '"') at += text_[at - 1] == '\\';
      } else if (std::isalnum(first) != 0 || first == '-') {
        at = text_.find_first_of(" \t\r\n,]}/", at);
      }
      if (depth == 0) return at;
    }
  }

  std::vector<Item> items_in(std::size_t open) const {
    std::vector<Item> items;
    for (std::size_t at = skip_blank(open + 1); text_[at] != '}' && text_[at] != ']';) {
      Item& item = items.emplace_back(Item{.begin = at, .value = at});
      if (text_[open] == '{') {
        const std::size_t key_end = end_of_value(at);
        item.key = from_text(text_.substr(at, key_end - at));
        item.value = skip_blank(skip_blank(key_end) + 1);
      }
      at = skip_blank(item.end = end_of_value(item.value));
      if (text_[at] == ',') at = skip_blank((item.comma = at) + 1);
    }
    return items;
  }

  void change(std::size_t at, const Json& was, const Json& now) {
    if (was == now) return;
    if (was.is_object() && now.is_object()) return change_object(at, was, now);
    if (was.is_array() && now.is_array()) return change_array(at, was, now);
    splices_.push_back({at, end_of_value(at), spaced_text(now)});
  }

  void change_object(std::size_t open, const Json& was, const Json& now) {
    std::vector<Item> items = items_in(open);
    std::map<std::string, std::size_t> places;  // Of a key that stands twice, the last counts.
    for (Item& item : items) {
      item.stays = now.contains(item.key);
      if (item.stays) places[item.key] = item.value;
    }
    std::vector<std::string> added;
    for (const auto& item : now.items()) {
      was.contains(item.key()) ? change(places.at(item.key()), was[item.key()], item.value())
                               : added.push_back(member_text(item.key(), item.value()));
    }
    add_and_remove(open, items, added);
  }

  void change_array(std::size_t open, const Json& was, const Json& now) {
    const auto ids = elements_by_id(was) ? elements_by_id(now) : std::nullopt;
    const bool by_id = ids && keeps_order(was, now, *ids);
    std::vector<Item> items = items_in(open);
    std::size_t next = 0;
    for (std::size_t i = 0; i < items.size(); ++i) {
      const bool is_spare = was.size() - i > now.size() - next;
      items[i].stays =
          by_id ? ids->contains(was[i]["id"]) : !is_spare || (next < now.size() && was[i] == now[next]);
      if (items[i].stays) change(items[i].value, was[i], now[next++]);
    }
    std::vector<std::string> added;
    for (; next < now.size(); ++next) added.push_back(spaced_text(now[next]));
    add_and_remove(open, items, added);
  }

  std::size_t space_before(std::size_t at) const { return text_.find_last_not_of(json_space, at - 1) + 1; }

  /// What leads up to `at` from the end of the line before. Empty unless `at` begins a line.
  std::string line_break_before(std::size_t at) const {
    const std::string_view space = text_.substr(space_before(at), at - space_before(at));
    const std::size_t last = space.rfind('\n');
    return last == nowhere ? "" : std::string(space.substr(last - (last > 0 && space[last - 1] == '\r')));
  }

  void remove(const Item& item) {
    const std::size_t end = item.comma == item.end ? item.end + 1 : item.end;
    const std::size_t next = text_.find_first_not_of(" \t", end);
    const bool ends_line = text_[next] == '\r' || text_[next] == '\n';
    const bool follows_on_line =
        line_break_before(item.begin).empty() && space_before(item.begin) != item.begin;
    splices_.push_back(ends_line || follows_on_line ? Splice{space_before(item.begin), end}
                                                    : Splice{item.begin, next});
  }

  void add_and_remove(std::size_t open, const std::vector<Item>& items,
                      const std::vector<std::string>& added) {
    const Item* last = nullptr;
    for (const Item& item : items) {
      if (item.stays) last = &item;
    }
    for (const Item& item : items) {
      if (!item.stays) remove(item);
      if (item.comma != nowhere && (!item.stays || (&item == last && added.empty())))
        splices_.push_back({item.comma, item.comma + 1});
    }
    if (added.empty()) return;
    if (last != nullptr && last->comma == nowhere) splices_.push_back({last->end, last->end, ","});

    const std::size_t end = items.empty() ? open + 1 : items.back().end;
    const std::size_t close = skip_blank(end);
    std::string gap = items.empty() ? "" : line_break_before(items.back().begin);
    if (gap.empty() && !line_break_before(close).empty()) gap = line_break_before(close) + "  ";
    std::string text = gap.empty() && last != nullptr ? " " : gap;
    for (const std::string& each : added)
      text += (&each == added.data() ? "" : gap.empty() ? ", " : "," + gap) + each;
    splices_.push_back({space_before(close), space_before(close), std::move(text)});
  }

  std::string_view text_;
  std::list<Splice> splices_;
};

}  // namespace

std::string rewrite_json(std::string_view text, const Json& was, const Json& now) {
  return JsonRewriter(text).run(was, now);
}

}  // namespace ara
