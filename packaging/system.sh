# What the scripts in $root must know about the system. On Windows they run in Git Bash.
# shellcheck shell=sh disable=SC2034,SC2154
environment_python=bin/python
case $(uname) in
MINGW* | MSYS*)
    environment_python=python.exe
    # conda keeps its programs and DLLs one folder deeper there, and .cargo/config.toml cannot say so.
    DEP_OCCT_ROOT=$(cygpath -m "$root/native/Library")
    export DEP_OCCT_ROOT CMAKE="$DEP_OCCT_ROOT/bin/cmake.exe" PATH="$root/native/Library/bin:$PATH"
    ;;
esac
