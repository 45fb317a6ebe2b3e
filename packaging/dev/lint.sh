# shellcheck shell=bash
# ./dev lint. Runs in the project's folder, after a full build.
: "${cache:?}" "${sandbox:?}"

project_files() {
    local file
    git ls-files --cached --others --exclude-standard -- "$@" | while read -r file; do
        [[ ! -f $file ]] || echo "$file"
    done
}

# What the compiler is given: the units that CMake makes of whole folders, and every source that is in none of them.
translation_units() {
    local folders
    mapfile -t folders < <(jq -r '.[].file | select(contains("/Unity/"))' build/compile_commands.json)
    printf '%s\n' "${folders[@]}"
    project_files '*.cpp' | grep -vxFf <(cut -s -d '"' -f 2 "${folders[@]}" | xargs -d '\n' realpath --relative-to=.)
}

# clang-tidy takes seconds a file, so a pass is remembered under a hash of all that the file includes from here.
tidy_one() {
    local file=$1 passed=$2 includes stamp
    mapfile -t includes < <(g++ -MM -MG -nostdinc -I. -D'QT_VERSION_CHECK(...)=0' "$file" |
        grep -oE '\b(app|models|widgets|tests)/[^ ]+\.(cpp|h)\b')
    stamp=$passed/$(cat .clang-tidy CMakeLists.txt "$file" "${includes[@]}" | sha256sum | cut -c1-32)
    [[ ! -f $stamp ]] || return 0
    # Clang flags a deprecated call inside GCC 12's own stable_sort. The compiler still reports those in our code.
    if ! report=$(clang-tidy-22 --quiet --config-file=.clang-tidy -p build/lint --extra-arg=-Wno-deprecated-declarations "$file" 2>&1); then
        echo "$report"
        return 1
    fi
    touch "$stamp"
}

# Clang cannot read GCC's precompiled headers, and without any it spends most of its time parsing Qt.
precompile_for_clang() {
    jq -r '.[] | select(.file | endswith("cmake_pch.hxx.cxx")) | (.file | rtrimstr(".cxx")) as $header | .command |
        sub("^[^ ]+"; "clang++-22") | sub(" -Winvalid-pch.*"; "") +
        " -w -fpch-instantiate-templates -x c++-header \($header) -o \($header).clang"' build/compile_commands.json |
        xargs -d '\n' -P "$(nproc)" -n 1 sh -c
    sed -E 's/ -Wno-subobject-linkage//; s/ -Winvalid-pch -include ([^ ]*cmake_pch.hxx)/ -include-pch \1.clang/' build/compile_commands.json \
        >build/lint/compile_commands.json
}

lint() {
    local passed status=0
    say "clang-format"
    project_files '*.cpp' '*.h' | xargs clang-format-22 --dry-run --Werror || status=1

    say "typedef"
    ! git grep --untracked -nw typedef -- '*.cpp' '*.h' || status=1

    say "waits (tests/support/await.h replaces Qt's)"
    ! git grep --untracked -n 'QTRY_' -- '*.cpp' '*.h' || status=1

    say "layers"
    packaging/dev/check_layers.sh build/layers.txt . || status=1

    say "shellcheck"
    project_files dev .ci/run '*.sh' '*.bash' packaging/sandbox/topicscope-sandbox | xargs shellcheck --external-sources || status=1

    say "javac"
    "$sandbox" tool java com.sun.tools.javac.Main -Xlint:all -Werror -d build/lint/java \
        resources/java/*.java tests/oracles/kafka/*.java tests/oracles/runs/KafkaRun.java tests/partitioners/*Kafka*.java \
        tests/support/*.java || status=1
    # Pulsar's own class files name an annotation that its jars lack.
    "$sandbox" --pulsar tool java com.sun.tools.javac.Main -Xlint:all,-classfile -proc:none -Werror -d build/lint/java \
        tests/oracles/{pulsar,serializers}/*.java tests/oracles/runs/Pulsar*.java tests/partitioners/*Pulsar*.java || status=1
    javac -Xlint:all,-classfile,-path -proc:none -Werror -d build/lint/java -cp "$(tests/support/jars_of.sh flink)/*" \
        tests/oracles/runs/FlinkRun.java || status=1
    javac -Xlint:all -proc:none -Werror -d build/lint/java -cp "$(tests/support/jars_of.sh streams)/*" \
        tests/oracles/runs/StreamsRun.java || status=1

    say "clang-tidy"
    passed=$cache/clang-tidy-$(clang-tidy-22 --version | sha256sum | cut -c1-8)
    mkdir -p "$passed" build/lint
    precompile_for_clang
    export -f tidy_one
    # shellcheck disable=SC2016 # The inner shell expands them.
    translation_units | xargs -P "$(nproc)" -I{} bash -c 'tidy_one "$1" "$2"' _ {} "$passed" || status=1
    return "$status"
}
