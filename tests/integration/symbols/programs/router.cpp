// Never run. Each label marks an address whose function and line the tests know.
#define LABEL(name) __asm__ volatile(".globl " #name "\n" #name ": nop")

namespace ai {
namespace {
struct Grid {
    __attribute__((always_inline)) void step() {
        LABEL(at_inlined);
    }
};

__attribute__((noinline)) void think() {
    LABEL(at_static);
}
} // namespace

template <typename T> struct Router {
    __attribute__((noinline)) void plan(T) {
        LABEL(at_exported);
        Grid().step();
    }
};
} // namespace ai

int main(int count, char **) {
    ai::Router<int>().plan(count);
    ai::think();
}
