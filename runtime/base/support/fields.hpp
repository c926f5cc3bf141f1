// ARA_FIELDS lists the members to serialize, for messages between processes and for the cache. Using it does
// not require including cereal.
#pragma once

#define ARA_FIELDS(...)              \
  template <class Archive>           \
  void serialize(Archive& archive) { \
    archive(__VA_ARGS__);            \
  }
