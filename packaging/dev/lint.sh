# shellcheck shell=bash
# ./dev lint. Runs in the project's folder, after a full build.
: "${cache:?}"

project_files() {
    local file
    git ls-files --cached --others --exclude-standard -- "$@" | while read -r file; do
        [[ ! -f $file ]] || echo "$file"
    done
}

# clang-tidy takes seconds a file, so a pass is remembered under a hash of all that the file includes from here.
tidy_one() {
    local file=$1 passed=$2 includes stamp
    mapfile -t includes < <(g++ -MM -MG -nostdinc -I. "$file" | grep -oE '\b(app|models|widgets|tests)/[^ ]+')
    stamp=$passed/$(cat .clang-tidy CMakeLists.txt "${includes[@]}" | sha256sum | cut -c1-32)
    [[ ! -f $stamp ]] || return 0
    # Clang flags a deprecated call inside GCC 12's own stable_sort. The compiler still reports those in our code.
    if ! report=$(clang-tidy-22 --quiet -p build/lint --extra-arg=-Wno-deprecated-declarations "$file" 2>&1); then
        echo "$report"
        return 1
    fi
    touch "$stamp"
}

lint() {
    local passed status=0
    say "clang-format"
    project_files '*.cpp' '*.h' | xargs clang-format-22 --dry-run --Werror || status=1

    say "shellcheck"
    project_files dev .ci/run '*.sh' packaging/sandbox/topicscope-sandbox | xargs shellcheck --external-sources || status=1

    say "clang-tidy"
    passed=$cache/clang-tidy-$(clang-tidy-22 --version | sha256sum | cut -c1-8)
    mkdir -p "$passed" build/lint
    # Clang cannot read GCC's precompiled headers. Leaving them out also proves that each file includes what it uses.
    sed -E 's/ -Winvalid-pch -include [^ ]*cmake_pch.hxx//' build/compile_commands.json >build/lint/compile_commands.json
    export -f tidy_one
    # shellcheck disable=SC2016 # The inner shell expands them.
    project_files '*.cpp' | xargs -P "$(nproc)" -I{} bash -c 'tidy_one "$1" "$2"' _ {} "$passed" || status=1
    return "$status"
}
