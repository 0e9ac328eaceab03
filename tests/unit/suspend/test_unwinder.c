/* The table of images, and a walk by frame pointers over stacks that are made up. */
#include "frame_chain.h"
#include "harness.h"
#include "loaded_images.h"

enum {
    IMAGE_BYTES = 4096,
    STACK_ADDRESS = 0x70000,
    MOST_CALLS = 8,
};

static uint8_t memory[2][IMAGE_BYTES];
static stack_unwinder *unwinder;
static stack_copy copy;

bool fwi_images_watch(void) {
    return true;
}

static uint64_t load(size_t where, const char *path) {
    loaded_image image = {memory[where], IMAGE_BYTES, .bias = (uintptr_t)memory[where]};
    snprintf(image.name.path, sizeof image.name.path, "%s", path);
    fwi_image_loaded(&image);
    return image.bias;
}

/* The return addresses end with a 0. */
static void make_stack(uint64_t pc, const uint64_t *returns) {
    copy = (stack_copy){.known_registers = 1 << CHAIN_PC | 1 << CHAIN_FP,
                        .registers = {[CHAIN_PC] = pc, [CHAIN_FP] = STACK_ADDRESS},
                        .address = STACK_ADDRESS};
    for (size_t i = 0; returns[i]; i++) {
        copy.words[copy.word_count++] = STACK_ADDRESS + (i + 1) * 2 * sizeof(uint64_t);
        copy.words[copy.word_count++] = returns[i];
    }
}

static const char *unwound(uint32_t era) {
    unwound_call calls[MOST_CALLS];
    size_t sure_count, count = fwi_unwind(unwinder, &copy, era, calls, MOST_CALLS, &sure_count);
    const char *text = "";
    for (size_t i = 0; i < count; i++) {
        text = formatted("%s%s%s+%d ", text, i < sure_count ? "" : "~",
                         calls[i].module ? calls[i].module->name.path : "?", (int)calls[i].offset);
    }
    return text;
}

static int open_unwinder(void **state) {
    (void)state;
    const char *trouble;
    unwinder = fwi_unwinder_open(&trouble);
    return unwinder == NULL;
}

static int close_unwinder(void **state) {
    (void)state;
    fwi_image_unloading(memory[0]);
    fwi_image_unloading(memory[1]);
    fwi_unwinder_close(unwinder);
    return 0;
}

TEST(a_library_is_not_blamed_for_the_one_that_lay_there_before) {
    uint64_t game = load(0, "game"), level = load(1, "forest");
    uint32_t before = fwi_unwinder_refresh(unwinder);
    make_stack(game + 10, (uint64_t[]){level + 21, 0});
    assert_string_equal(unwound(before), "game+10 forest+20 ");
    fwi_image_unloading(memory[1]);
    assert_string_equal(unwound(before), "game+10 ?+0 ");
    load(1, "desert");
    uint32_t after = fwi_unwinder_refresh(unwinder);
    assert_string_equal(unwound(before), "game+10 ?+0 ");
    assert_string_equal(unwound(after), "game+10 desert+20 ");
}

TEST(callers_past_unknown_code_are_guesses) {
    uint64_t game = load(0, "game");
    make_stack(game + 10, (uint64_t[]){0x1000, 0x2000, game + 31, 0});
    assert_string_equal(unwound(fwi_unwinder_refresh(unwinder)), "game+10 ?+0 ~game+30 ");
}

TEST(a_signed_link_into_another_library_is_the_caller) {
    uint64_t game = load(0, "game"), system = load(1, "system");
    make_stack(system + 8, (uint64_t[]){game + 41, 0});
    copy.known_registers |= 1 << CHAIN_LINK;
    copy.registers[CHAIN_LINK] = (game + 21) | UINT64_C(0x5a7f) << 47;
    assert_string_equal(unwound(fwi_unwinder_refresh(unwinder)), "system+8 game+20 game+40 ");
}

TEST(a_chain_that_loops_or_leaves_the_copy_ends) {
    uint64_t game = load(0, "game");
    const uint64_t damage[] = {STACK_ADDRESS, 0, STACK_ADDRESS + 33, UINT64_MAX - 7};
    for (size_t i = 0; i < sizeof damage / sizeof *damage; i++) {
        make_stack(game + 10, (uint64_t[]){game + 21, game + 31, game + 41, 0});
        copy.words[2] = damage[i];
        assert_string_equal(unwound(fwi_unwinder_refresh(unwinder)), "game+10 game+20 game+30 ");
    }
}

#define CASE(name) cmocka_unit_test_setup_teardown(name, open_unwinder, close_unwinder)

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(a_library_is_not_blamed_for_the_one_that_lay_there_before),
        CASE(callers_past_unknown_code_are_guesses),
        CASE(a_signed_link_into_another_library_is_the_caller),
        CASE(a_chain_that_loops_or_leaves_the_copy_ends),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
