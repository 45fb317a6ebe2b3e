topicscope_sources(sources access admin balance connect connections copy groups history lab map messages overview problems query rates schemas shared topics)
add_library(topicscope-widgets STATIC ${sources})
topicscope_target(topicscope-widgets)
topicscope_compile_by_folder(topicscope-widgets)
# Not the back ends: a page knows a cluster only through its interfaces.
topicscope_uses(topicscope-widgets
    base net cluster routing profiles formats connect lab messages groups rates diagnosis balance admin problems history query copy report workspace tables)
target_link_libraries(topicscope-widgets PUBLIC Qt6::DBus Qt6::Widgets QCustomPlotQt6::QCustomPlotQt6)
target_compile_definitions(topicscope-widgets PUBLIC QCUSTOMPLOT_USE_LIBRARY)
target_precompile_headers(topicscope-widgets PRIVATE ${TOPICSCOPE_CORE_HEADERS} ${TOPICSCOPE_WIDGET_HEADERS})
set(resources ${PROJECT_SOURCE_DIR}/resources)
file(GLOB icons CONFIGURE_DEPENDS ${resources}/icons/*.svg)
qt_add_resources(topicscope-widgets look PREFIX / BASE ${resources} FILES ${resources}/style.qss ${icons})
