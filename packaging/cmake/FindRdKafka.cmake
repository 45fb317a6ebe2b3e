# Defines RdKafka::rdkafka: the system's librdkafka if it is new enough, else the static archive that ./dev caches.
find_package(PkgConfig REQUIRED)
pkg_check_modules(SystemRdKafka QUIET IMPORTED_TARGET rdkafka>=${RdKafka_FIND_VERSION})
add_library(RdKafka::rdkafka INTERFACE IMPORTED)

if(SystemRdKafka_FOUND)
    target_link_libraries(RdKafka::rdkafka INTERFACE PkgConfig::SystemRdKafka)
else()
    set(cache "$ENV{XDG_CACHE_HOME}")
    if(NOT cache)
        set(cache "$ENV{HOME}/.cache")
    endif()
    set(RdKafka_PREFIX "${cache}/topicscope/librdkafka" CACHE PATH "Holds lib/librdkafka.a and its headers")
    if(NOT EXISTS "${RdKafka_PREFIX}/lib/librdkafka.a")
        message(FATAL_ERROR "librdkafka ${RdKafka_FIND_VERSION} or later was not found. Run ./dev build once to fetch it.")
    endif()
    find_package(Threads REQUIRED)
    pkg_check_modules(RdKafkaNeeds REQUIRED IMPORTED_TARGET openssl libsasl2 libzstd liblz4 libcurl zlib)
    target_include_directories(RdKafka::rdkafka INTERFACE "${RdKafka_PREFIX}/include")
    target_link_libraries(RdKafka::rdkafka INTERFACE
        "${RdKafka_PREFIX}/lib/librdkafka.a" PkgConfig::RdKafkaNeeds Threads::Threads ${CMAKE_DL_LIBS})
    # The archive marks pushes of a function's address as relaxable. Debian 12's linker turns those into calls, which
    # crashes idempotent producers and offset fetches.
    target_link_options(RdKafka::rdkafka INTERFACE LINKER:--no-relax)
endif()
set(RdKafka_FOUND TRUE)
