# shellcheck shell=bash
# Resolves a pom's jars once into the user's cache. The caller defines say and die.

require_java() {
    local version
    command -v java >/dev/null ||
        die "Java 17 or later is needed and was not found. On Debian: sudo apt-get install default-jre-headless"
    version=$(java -version 2>&1 | sed -n 's/.* version "\([0-9]*\).*/\1/p')
    ((${version:-0} >= 17)) ||
        die "Java 17 or later is needed, but $(command -v java) is older. On Debian: sudo apt-get install default-jre-headless"
}

# The folder is named after the pom's content, so a changed pin is fetched and an unchanged one never is.
jar_folder() {
    local pom=$1
    echo "${XDG_CACHE_HOME:-$HOME/.cache}/topicscope/$(basename "$pom" .pom.xml)-$(sha256sum <"$pom" | cut -c1-12)"
}

resolve_jars() {
    local pom=$1 what=$2 folder partial
    folder=$(jar_folder "$pom")
    [[ -d $folder ]] && return
    command -v mvn >/dev/null ||
        die "Maven is needed once, to download $what, and was not found. On Debian: sudo apt-get install maven"
    say "Downloading $what (only this once)"
    mkdir -p "$(dirname "$folder")"
    partial=$(mktemp -d "$folder.partial.XXXXXX")
    cp "$pom" "$partial/pom.xml"
    if ! mvn --batch-mode --file "$partial/pom.xml" -DoutputDirectory="$partial/jars" -DincludeScope=runtime \
        org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy-dependencies >"$folder.log" 2>&1; then
        rm -rf "$partial"
        die "Maven could not download $what. Check the network and ~/.m2/settings.xml; its output is in $folder.log"
    fi
    # Another launcher may have finished first; its copy is as good.
    mv -T "$partial/jars" "$folder" 2>/dev/null || [[ -d $folder ]]
    rm -rf "$partial" "$folder.log"
}
