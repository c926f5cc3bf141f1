#include "host/tool/supervisor/file_actions.hpp"

#include <cereal/external/base64.hpp>

namespace ara::supervisor {
namespace {

std::string from_base64(std::string text) {
  std::erase_if(text, [](unsigned char letter) { return std::isspace(letter); });
  std::string bytes = cereal::base64::decode(text);
  // The decoder stops at the first mistake, and does not say so.
  if (bytes.size() != (text.find_last_not_of('=') + 1) * 3 / 4)
    throw std::invalid_argument("base64 is not valid Base64");
  return bytes;
}

FileEdit edit_of(const OrderedJson& json) {
  if (!json.contains("path")) throw std::invalid_argument("write needs path, or files");
  FileEdit edit{.path = json.at("path")};
  if (json.contains("hash")) edit.hash = json.at("hash").get<std::string>();
  const bool has_text = json.contains("text") && !json.at("text").is_null();
  const int halves = static_cast<int>(json.count("old") + json.count("new"));
  if (json.contains("base64")) {
    if (has_text || halves != 0)
      throw std::invalid_argument(edit.path + ": give base64 alone, with no text, old or new");
    edit.text = from_base64(json.at("base64"));
  } else if (halves == 2 && !has_text) {
    edit.kind = FileEdit::Kind::replace;
    edit.old = json.at("old");
    edit.text = json.at("new");
  } else if (halves == 0 && has_text) {
    edit.text = json.at("text");
  } else if (halves == 0 && json.contains("text")) {
    edit.kind = FileEdit::Kind::remove;
  } else {
    throw std::invalid_argument(edit.path + ": give either text, or both old and new");
  }
  return edit;
}

}  // namespace

OrderedJson page_of(const ReadReply& file, std::uint64_t first_line, std::uint64_t limit) {
  std::string page;
  std::uint64_t line = 0;
  for (std::string_view rest = file.text; !rest.empty();) {
    const std::size_t length = std::min(rest.find('\n'), rest.size() - 1) + 1;
    if (++line >= first_line && line - first_line < limit) page += rest.substr(0, length);
    rest.remove_prefix(length);
  }
  const bool more = line >= first_line && line - first_line >= limit;
  return {{"text", page}, {"hash", file.hash}, {"total_lines", line}, {"more", more}};
}

WriteRequest write_request_of(const OrderedJson& arguments) {
  WriteRequest request{.wait = arguments.value("wait", false)};
  if (!arguments.contains("files")) {
    request.files.push_back(edit_of(arguments));
    if (request.files.front().kind != FileEdit::Kind::remove) return request;
    throw std::invalid_argument(
        R"(text must be a string; to delete, use files: [{"path": ..., "text": null}])");
  }
  for (const char* key : {"path", "text", "old", "new", "base64", "hash"}) {
    if (!arguments.value(key, OrderedJson()).is_null())
      throw std::invalid_argument(std::string("with files, ") + key + " goes in each entry");
  }
  for (const OrderedJson& file : arguments.at("files")) request.files.push_back(edit_of(file));
  return request;
}

SearchRequest search_request_of(const OrderedJson& arguments) {
  SearchRequest request{.folder = arguments.value("path", "")};
  if (arguments.contains("text")) {
    request.text = arguments.at("text").get<std::string>();
    if (request.text->empty()) throw std::invalid_argument("text must not be empty");
  }
  request.limit = arguments.value("limit", std::uint64_t{request.text ? 200U : 2000U});
  return request;
}

OrderedJson search_result_of(const SearchReply& reply, bool has_hits) {
  OrderedJson found = OrderedJson::array();
  for (const auto& [path, size, line, text] : reply.found)
    found.push_back(has_hits ? OrderedJson{{"path", path}, {"line", line}, {"text", text}}
                             : OrderedJson{{"path", path}, {"size", size}});
  return {{has_hits ? "hits" : "files", std::move(found)}, {"more", reply.has_more}};
}

}  // namespace ara::supervisor
