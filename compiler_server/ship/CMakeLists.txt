add_library(ara_export STATIC export.cpp linking.cpp table.cpp)
target_link_libraries(ara_export PUBLIC ara_support PRIVATE ara_asset_rules ara_compile ara_runtime cereal::cereal)
