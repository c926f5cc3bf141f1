#include "tests/differential/mutator.hpp"

#include <algorithm>
#include <cctype>
#include <sstream>
#include <stdexcept>
#include <utility>

namespace ara::differential {
namespace {

const std::map<std::string, std::vector<std::string>> swaps = {
    {"+", {"-"}},       {"-", {"+"}},        {"*", {"+"}},        {"/", {"*", "%"}},   {"%", {"/"}},
    {"<", {"<=", ">"}}, {"<=", {"<", "=="}}, {">", {">=", "<"}},  {">=", {">", "=="}}, {"==", {"!=", "<="}},
    {"!=", {"=="}},     {"&&", {"||"}},      {"||", {"&&"}},      {"&", {"|"}},        {"|", {"&", "^"}},
    {"^", {"|"}},       {"<<", {">>"}},      {">>", {"<<"}},      {"+=", {"-=", "="}}, {"-=", {"+="}},
    {"|=", {"&="}},     {"true", {"false"}}, {"false", {"true"}},
};

bool is_digit(char c) { return std::isdigit(static_cast<unsigned char>(c)) != 0; }
bool is_word(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; }
bool is_operator(char c) { return std::string_view("+-*/%<>=!&|^").find(c) != std::string_view::npos; }

/// The length of the comment, literal, word or run of operator characters at the front of `text`.
std::size_t token_length(std::string_view text) {
  if (text.starts_with("//")) return std::min(text.find('\n'), text.size());
  if (text.starts_with("/*")) return std::min(text.find("*/", 2), text.size() - 2) + 2;
  std::size_t end = 1;
  const auto take_while = [&](auto belongs) {
    while (end < text.size() && belongs(text[end])) ++end;
  };
  if (text[0] == '"' || text[0] == '\'') {
    while (end < text.size() && text[end] != text[0] && text[end] != '\n') end += text[end] == '\\' ? 2 : 1;
    return std::min(end + 1, text.size());
  }
  if (is_digit(text[0])) take_while([](char c) { return is_word(c) || c == '.'; });
  if (is_word(text[0])) take_while(is_word);
  if (is_operator(text[0])) take_while(is_operator);
  return end;
}

/// Adds one to the integer part of a number or takes one from it, and keeps its base and suffix.
std::string nudged(const std::string& number, bool down) {
  const bool hexadecimal = number.starts_with("0x") || number.starts_with("0X");
  std::size_t digits = 0;
  const unsigned long long value = std::stoull(number, &digits, hexadecimal ? 16 : 10);
  std::ostringstream text;
  if (hexadecimal) text << "0x" << std::hex;
  text << (down && value > 0 ? value - 1 : value + 1) << number.substr(digits);
  return text.str();
}

}  // namespace

Mutator::Mutator(unsigned seed, Files original, const Lines& lines)
    : random_(seed), original_(std::move(original)) {
  for (const auto& [file, numbers] : lines) {
    if (original_.contains(file)) find_sites(file, numbers);
  }
  if (sites_.empty()) throw std::runtime_error("there is no token to mutate");
}

Mutant Mutator::mutant() {
  const Site& site = sites_[random_() % sites_.size()];
  if (is_digit(site.token[0])) return replace(site, nudged(site.token, random_() % 2 == 0));
  const std::vector<std::string>& choices = swaps.at(site.token);
  return replace(site, choices[random_() % choices.size()]);
}

Mutant Mutator::mistake() { return replace(sites_[random_() % sites_.size()], " never_declared "); }

void Mutator::find_sites(const std::string& file, const std::set<int>& lines) {
  const std::string_view text = original_.at(file);
  int line = 1;
  for (std::size_t offset = 0; offset < text.size();) {
    const std::string token(text.substr(offset, token_length(text.substr(offset))));
    // Without spaces around them, these are mostly parts of a type.
    const bool ambiguous = std::string_view("< > >> * & &&").find(token) != std::string_view::npos;
    const bool spaced = offset > 0 && text[offset - 1] == ' ' && text.substr(offset + token.size(), 1) == " ";
    if (lines.contains(line) && (is_digit(token[0]) || (swaps.contains(token) && (spaced || !ambiguous))))
      sites_.push_back({file, line, offset, token});
    line += int(std::ranges::count(token, '\n'));
    offset += token.size();
  }
}

Mutant Mutator::replace(const Site& site, const std::string& with) const {
  Files files = original_;
  std::string& text = files.at(site.file);
  text.replace(site.offset, site.token.size(), with);
  const std::size_t begin = text.rfind('\n', site.offset) + 1;
  std::string description = site.file + ":" + std::to_string(site.line) + ": '" + site.token + "' becomes '" +
                            with + "' in\n" + text.substr(begin, text.find('\n', begin) - begin);
  return {std::move(files), std::move(description)};
}

}  // namespace ara::differential
