topicscope_sources(sources connections groups lab messages overview rates shared topics)
add_library(topicscope-widgets STATIC ${sources})
topicscope_target(topicscope-widgets)
target_link_libraries(topicscope-widgets PUBLIC topicscope-models Qt6::Widgets QCustomPlotQt6::QCustomPlotQt6)
target_compile_definitions(topicscope-widgets PUBLIC QCUSTOMPLOT_USE_LIBRARY)
target_precompile_headers(topicscope-widgets PRIVATE ${TOPICSCOPE_CORE_HEADERS} ${TOPICSCOPE_WIDGET_HEADERS})
set(resources ${PROJECT_SOURCE_DIR}/resources)
qt_add_resources(topicscope-widgets look PREFIX / BASE ${resources}
    FILES ${resources}/style.qss ${resources}/icons/topicscope.svg)
