#include "compiler_server/unit/outline.hpp"

#include <algorithm>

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

std::uint64_t Outline::includes() const {
  return std::ranges::count_if(sections, [](const SectionPtr& section) {
    return section->file == Section::source_file && !section->includes.empty();
  });
}

}  // namespace ara::server
