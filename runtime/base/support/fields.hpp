// Lists the members that travel between processes and into the cache. Needs no include of cereal itself.
#pragma once

#define ARA_FIELDS(...)              \
  template <class Archive>           \
  void serialize(Archive& archive) { \
    archive(__VA_ARGS__);            \
  }
