#!/usr/bin/env bash
# Installs what is missing of the Debian or Ubuntu packages for the given purposes.
# Without root it prints the line to run. It probes for each thing rather than asking dpkg, so that
# libraries from conda or a module system count.
set -euo pipefail

missing=()

need_program() { # PROGRAM PACKAGE
    command -v "$1" >/dev/null || missing+=("$2")
}

need_library() { # PKG-CONFIG-NAME PACKAGE
    pkg-config --exists "$1" 2>/dev/null || missing+=("$2")
}

# What gpuexp can do without is installed by root, and not asked of anyone else.
want_library() { # PKG-CONFIG-NAME PACKAGE
    if ((EUID == 0)) && command -v apt-get >/dev/null; then
        need_library "$@"
    fi
}

for purpose in "$@"; do
    case $purpose in
    build)
        need_program "${CC:-cc}" gcc
        need_program "${CXX:-c++}" g++
        need_program cmake cmake
        need_program pkg-config pkg-config
        need_library hwloc libhwloc-dev
        need_library jansson libjansson-dev
        need_library libdw libdw-dev
        need_library libmd libmd-dev
        need_library sqlite3 libsqlite3-dev
        need_library yaml-0.1 libyaml-dev
        want_library fftw3f libfftw3-dev
        ;;
    test)
        need_library cmocka libcmocka-dev
        need_library fftw3f libfftw3-dev
        need_program python3 python3
        ;;
    package)
        need_program dpkg-shlibdeps dpkg-dev
        need_program file file
        ;;
    cluster)
        need_program /usr/sbin/slurmctld slurm-wlm
        need_program /usr/sbin/munged munge
        need_program ip iproute2
        ;;
    fuzz)
        need_program clang clang
        [[ -e $(clang --print-runtime-dir 2>/dev/null)/libclang_rt.fuzzer-$(uname -m).a ]] || missing+=(libclang-rt-dev)
        ;;
    locale)
        [[ -e /usr/share/i18n/locales/tr_TR ]] || missing+=(locales)
        ;;
    browser)
        need_program chromium chromium
        need_program pdftotext poppler-utils
        need_program rsvg-convert librsvg2-bin
        ;;
    arrays) # for the system's Python
        for module in numpy pandas torch; do
            /usr/bin/python3 -c "import $module" 2>/dev/null || missing+=("python3-$module")
        done
        ;;
    lint)
        for tool in git clang-format clang-tidy shellcheck black flake8 mypy; do
            need_program "$tool" "$tool"
        done
        ;;
    *)
        echo "usage: $0 [build] [test] [package] [cluster] [fuzz] [locale] [browser] [arrays] [lint]" >&2
        exit 2
        ;;
    esac
done

mapfile -t missing < <(for package in "${missing[@]}"; do echo "$package"; done | sort -u)
if ((${#missing[@]} == 0)); then
    exit 0
elif ! command -v apt-get >/dev/null; then
    echo "gpuexp needs what Debian calls ${missing[*]}. Install this system's equivalents and try again." >&2
    exit 1
elif ((EUID != 0)); then
    echo "gpuexp needs some packages. Run this line, then try again:" >&2
    echo "sudo apt-get update && sudo apt-get install -y ${missing[*]}" >&2
    exit 1
fi
apt-get update -qq
DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "${missing[@]}"
