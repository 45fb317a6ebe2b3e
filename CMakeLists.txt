cmake_minimum_required(VERSION 3.22)
project(Topicscope VERSION 0.2.0 LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_AUTOMOC ON)
# Otherwise no layer would start to compile before the layers below it are linked.
set(CMAKE_AUTOGEN_ORIGIN_DEPENDS OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/packaging/cmake)

option(BUILD_TESTING "Build the tests" ON)

find_program(CCACHE ccache)
if(CCACHE)
    # Without this sloppiness ccache skips every file that uses a precompiled header.
    set(CMAKE_CXX_COMPILER_LAUNCHER
        ${CMAKE_COMMAND} -E env CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime ${CCACHE})
endif()

find_package(Qt6 6.4 REQUIRED COMPONENTS Core DBus Network Qml WebSockets Widgets PrintSupport)
find_package(QCustomPlotQt6 REQUIRED)
find_package(Qt6Keychain REQUIRED)
find_package(RdKafka 2.8 REQUIRED)
find_package(tl-expected REQUIRED)
find_library(DEFLATE_LIBRARY deflate REQUIRED)
find_library(CSV_LIBRARY csv REQUIRED)
find_package(simdjson REQUIRED)
find_package(CLI11 2.1 REQUIRED)
pkg_check_modules(Crypto REQUIRED IMPORTED_TARGET libcrypto)
pkg_check_modules(Ssl REQUIRED IMPORTED_TARGET libssl>=3)
pkg_check_modules(WireNeeds REQUIRED IMPORTED_TARGET libsasl2 libisal liblz4 libzstd snappy zlib)
pkg_check_modules(Compression REQUIRED IMPORTED_TARGET liblz4 libzstd snappy zlib)
pkg_check_modules(Kerberos REQUIRED IMPORTED_TARGET krb5 krb5-gssapi)
pkg_check_modules(Curl REQUIRED IMPORTED_TARGET libcurl>=7.85)
pkg_check_modules(Protobuf REQUIRED IMPORTED_TARGET protobuf)
pkg_check_modules(Sqlite REQUIRED IMPORTED_TARGET sqlite3>=3.38)
pkg_check_modules(Re2 REQUIRED IMPORTED_TARGET re2)

function(topicscope_target target)
    target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR})
    # Designated initialisers leave fields at their defaults on purpose.
    target_compile_options(${target} PRIVATE -Wall -Wextra -Werror -Wno-missing-field-initializers)
    # Some libraries ask for this, and targets that share a precompiled header need the same flags.
    target_compile_options(${target} PRIVATE -pthread)
    target_compile_definitions(${target} PRIVATE TOPICSCOPE_VERSION="${PROJECT_VERSION}")
    # What later versions of Qt deprecate has no replacement in 6.4. The macro was renamed in 6.5.
    target_compile_definitions(${target} PRIVATE QT_DEPRECATED_WARNINGS_SINCE=0x060400 QT_WARN_DEPRECATED_UP_TO=0x060400)
endfunction()

# Sets `variable` to the sources in the given folders, so that a new file needs no entry in a list.
function(topicscope_sources variable)
    set(patterns)
    foreach(folder IN LISTS ARGN)
        list(APPEND patterns ${folder}/*.cpp ${folder}/*.h)
    endforeach()
    file(GLOB found CONFIGURE_DEPENDS ${patterns})
    set(${variable} ${found} PARENT_SCOPE)
endfunction()

# Compiles each folder of the target as one unit, so that Qt's templates are instantiated once a folder. The files of
# a folder then share their anonymous namespace.
function(topicscope_compile_by_folder target)
    get_target_property(sources ${target} SOURCES)
    list(FILTER sources INCLUDE REGEX "\\.cpp$")
    foreach(source IN LISTS sources)
        cmake_path(GET source PARENT_PATH folder)
        cmake_path(GET folder FILENAME group)
        set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
    endforeach()
    set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
    # GCC takes each included source for a header.
    target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
endfunction()

set(TOPICSCOPE_CORE_HEADERS
    <QCoreApplication> <QHash> <QObject> <QStringList> <QTimer> <QVariant> <tl/expected.hpp>
    <algorithm> <chrono> <cmath> <functional> <memory> <mutex> <optional> <stop_token> <vector>)
set(TOPICSCOPE_WIDGET_HEADERS
    <QApplication> <QBoxLayout> <QComboBox> <QDialog> <QFormLayout> <QLabel> <QLineEdit> <QPainter> <QPushButton>
    <QSpinBox> <QTableView>)

include(packaging/cmake/layers.cmake)

add_subdirectory(models)
add_subdirectory(widgets)
add_subdirectory(app)

include(packaging/install/install.cmake)

if(BUILD_TESTING)
    enable_testing()
    add_subdirectory(tests)
endif()
