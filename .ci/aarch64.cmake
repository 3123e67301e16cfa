# A toolchain file: builds for 64-bit Arm with clang, and tests under qemu. Debian's cross GCC is too old.
# CMAKE_PREFIX_PATH names the folder that unpack-aarch64-libraries.sh filled.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_C_COMPILER_TARGET aarch64-linux-gnu)
set(CMAKE_EXE_LINKER_FLAGS_INIT -Wl,-rpath-link,${CMAKE_PREFIX_PATH}/lib)
set(CMAKE_CROSSCOMPILING_EMULATOR
    qemu-aarch64 -L /usr/aarch64-linux-gnu -E LD_LIBRARY_PATH=${CMAKE_PREFIX_PATH}/lib)
