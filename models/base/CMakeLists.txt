topicscope_layer(base)
target_link_libraries(topicscope-base PUBLIC Qt6::Core tl::expected PRIVATE ${CSV_LIBRARY})
