/* Never run. Each label marks an address whose function and line the tests know. */
#define LABEL(name) __asm__ volatile(".globl " #name "\n" #name ": nop")

static inline __attribute__((always_inline)) void distance(void) {
    LABEL(at_inlined);
}

void plan_routes(void);

__attribute__((noinline)) void plan_routes(void) {
    LABEL(at_exported);
    distance();
}

static __attribute__((noinline)) void think(void) {
    LABEL(at_static);
}

int main(void) {
    plan_routes();
    think();
#ifdef OTHER_BUILD
    think();
#endif
    return 0;
}
