# shellcheck shell=bash disable=SC2154
# The cross-build for Windows.
# shellcheck source=scripts/lib/jansson.sh
source "$root/scripts/lib/jansson.sh"

toolchain=CMAKE_TOOLCHAIN_FILE=$root/cmake/mingw.cmake

# A fatbin does not depend on the operating system, so this takes those of the Linux build.
build_windows() {
    need_packages mingw-c++
    need_jansson windows "$toolchain"
    configure_gpuvet "$root/build/windows" "$toolchain" "GPUVET_KERNEL_IMAGES=$root/build/kernels" \
        "GPUVET_JANSSON_INCLUDE=$deps/jansson-windows/include" \
        "GPUVET_JANSSON_LIBRARY=$deps/jansson-windows/lib/libjansson.a"
    compile "$root/build/windows" gpuvet test_programs
}
