#include "compiler_server/jobs/outline.hpp"

#include <algorithm>
#include <array>

namespace ara::server {

void Section::build_index() {
  for (std::uint32_t i = 0; i < nodes.size(); ++i) {
    for (Key key : nodes[i].uses) users.emplace_back(key, i);
    for (Key key : nodes[i].provides) providers.emplace_back(key, i);
    if (nodes[i].parent != 0) users.emplace_back(nodes[i].parent, i);
  }
  std::ranges::sort(users);
  std::ranges::sort(providers);
}

std::span<const Section::Entry> Section::users_of(Key key) const {
  return std::ranges::equal_range(users, key, {}, &Entry::first);
}

std::span<const Section::Entry> Section::providers_of(Key key) const {
  return std::ranges::equal_range(providers, key, {}, &Entry::first);
}

bool Outline::reads_clock() const {
  return std::ranges::any_of(sections, [](const SectionPtr& section) {
    return std::ranges::any_of(
        std::array{"__DATE__", "__TIME__", "__TIMESTAMP__"}, [&](std::string_view macro) {
          return std::ranges::binary_search(section->macro_uses, macro_key(hash_of(macro)));
        });
  });
}

std::uint64_t Outline::includes() const {
  return std::ranges::count_if(sections, [](const SectionPtr& section) {
    return section->file == Section::source_file && !section->includes.empty();
  });
}

}  // namespace ara::server
