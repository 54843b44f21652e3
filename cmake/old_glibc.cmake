# A toolchain file: the system's compiler against the older C library in GPUVET_SYSROOT, for the release.
set(CMAKE_TRY_COMPILE_PLATFORM_VARIABLES GPUVET_SYSROOT)
set(CMAKE_SYSROOT "${GPUVET_SYSROOT}")
# GCC looks beside its own files before it looks in the sysroot, and there it finds the system's C library.
foreach(kind EXE SHARED)
  set(CMAKE_${kind}_LINKER_FLAGS_INIT "\"-B${GPUVET_SYSROOT}/usr/lib64\" \"-L${GPUVET_SYSROOT}/usr/lib64\"")
endforeach()
# What distributions turn on for their own packages.
set(CMAKE_C_FLAGS_INIT "-fstack-protector-strong -D_FORTIFY_SOURCE=2")
string(APPEND CMAKE_EXE_LINKER_FLAGS_INIT " -Wl,-z,relro,-z,now")
