// throwing SECONDS: unwinds through destructors all the time, and checks whose unwinder does it.
#include <framewatch.h>

#include <cstdlib>
#include <dlfcn.h>
#include <stdexcept>

namespace {

long destroyed;

struct Counted {
    ~Counted() {
        destroyed++;
    }
};

// NOLINTNEXTLINE(misc-no-recursion)
__attribute__((noinline)) void descend(int depth) {
    Counted counted;
    if (depth == 0) {
        throw std::runtime_error("deep");
    }
    descend(depth - 1);
}

} // namespace

int main(int, char **arguments) {
    uint64_t end_ns = fw_now_ns() + std::strtoull(arguments[1], nullptr, 10) * 1000000000;
    void *unwinder = dlsym(RTLD_DEFAULT, "_Unwind_RaiseException");
    fw_client *fw = fw_open(nullptr);
    long thrown = 0;
    for (int frame = 0; fw_now_ns() < end_ns; frame++) {
        fw_frame(fw);
        for (uint64_t until_ns = fw_now_ns() + (frame % 4 ? 1 : 40) * UINT64_C(1000000);
             fw_now_ns() < until_ns;) {
            try {
                descend(9);
            } catch (const std::runtime_error &) {
                thrown++;
            }
        }
    }
    fw_close(fw);
    bool is_same = unwinder == dlsym(RTLD_DEFAULT, "_Unwind_RaiseException") &&
                   !dlsym(RTLD_DEFAULT, "unw_backtrace");
    return is_same && destroyed == 10 * thrown ? 0 : 1;
}
