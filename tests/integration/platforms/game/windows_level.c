/* The library that windows_stalls.c loads. */

__declspec(dllexport) void stall_library(long long turns);

void stall_library(long long turns) {
    for (volatile long long i = 0; i < turns; i++) {
    }
}
