// Joins lists, as C++23's append_range does.
#pragma once

#include <vector>

namespace ara {

template <class T>
void append(std::vector<T>& to, const std::vector<T>& more) {
  to.insert(to.end(), more.begin(), more.end());
}

}  // namespace ara
