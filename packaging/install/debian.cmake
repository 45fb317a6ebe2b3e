# The .deb that `cpack` makes of the installation.
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME topicscope)
set(CPACK_PACKAGE_CONTACT "Topicscope maintainers <maintainers@topicscope.example>")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "desktop explorer for Kafka and Pulsar, centred on the partition")
set(CPACK_PACKAGE_DESCRIPTION "Topicscope charts each partition's live rate, explains a skewed topic from its
records, previews a resize, and predicts where any client puts a key. It also
maps and rebalances a cluster, finds stuck consumers, searches, queries and
copies messages, and manages configs, ACLs, schemas and connectors.

Java and Maven are needed only for the local cluster to try it on, and to run
real Java producers and partitioners.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_COMPRESSION_TYPE xz)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# What is loaded while running, which dpkg-shlibdeps cannot see.
set(CPACK_DEBIAN_PACKAGE_DEPENDS
    "qt6-qpa-plugins, qt6-svg-plugins | libqt6svg6 (<< 6.5), fonts-dejavu-core, ca-certificates, libsasl2-modules")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "default-jre-headless (>= 2:1.17) | java17-runtime-headless, maven")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libsasl2-modules-gssapi-mit, openssh-client, qt6-wayland")
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS ${CMAKE_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS})

# Debian's policy asks every package for a changelog.
string(TIMESTAMP now "%a, %d %b %Y %H:%M:%S +0000" UTC)
file(WRITE ${PROJECT_BINARY_DIR}/changelog "topicscope (${PROJECT_VERSION}) unstable; urgency=medium

  * Version ${PROJECT_VERSION}.

 -- ${CPACK_PACKAGE_CONTACT}  ${now}
")
execute_process(COMMAND gzip -9nf ${PROJECT_BINARY_DIR}/changelog COMMAND_ERROR_IS_FATAL ANY)
install(FILES ${PROJECT_BINARY_DIR}/changelog.gz DESTINATION share/doc/topicscope)

include(CPack)
