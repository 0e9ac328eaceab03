#include "check.h"
#include "own_code.h"

static bool is_own(const char *path, const char *program, bool is_scripted) {
    return module_is_own(&(code_module){(char *)path, "", strcmp(path, program) == 0},
                         &(code_module){(char *)program, "", true}, is_scripted);
}

TEST(the_program_and_its_libraries_are_its_own_wherever_they_are_installed) {
    assert_true(is_own("/usr/games/arena", "/usr/games/arena", false));
    assert_true(is_own("/usr/lib/x86_64-linux-gnu/arena/libai.so", "/usr/games/arena", false));
    assert_true(is_own("/home/a/build/libai.so", "/home/a/build/bin/arena", false));
    assert_true(is_own("D:\\Arena\\ai.dll", "D:\\Arena\\arena.exe", false));
    assert_true(is_own("/data/app/arena/lib/arm64/libmain.so", "/system/bin/app_process64", false));
    assert_true(is_own("/home/a/libpaths.so", "/usr/bin/love", true));
}

TEST(the_system_a_bundled_runtime_and_an_interpreter_are_not) {
    assert_false(is_own("/usr/lib/x86_64-linux-gnu/libz.so.1", "/usr/games/arena", false));
    assert_false(is_own("/usr/lib/x86_64-linux-gnu/libz.so.1", "/home/a/x86", false));
    assert_false(is_own("/opt/arena/libSDL2-2.0.so.0", "/opt/arena/arena", false));
    assert_false(is_own("/opt/arena/libstdc++.so.6", "/opt/arena/arena", false));
    assert_false(is_own("C:\\WINDOWS\\System32\\d3d11.dll", "D:\\Arena\\arena.exe", false));
    assert_false(is_own("linux-vdso.so.1", "/opt/arena/arena", false));
    assert_false(is_own("/system/bin/app_process64", "/system/bin/app_process64", false));
    assert_false(is_own("/usr/bin/love", "/usr/bin/love", true));
    assert_false(is_own("/usr/lib/liblove-11.4.so", "/usr/bin/love", true));
}

TEST(within_the_program_the_standard_library_is_known_by_its_headers_or_its_names) {
    assert_false(function_is_own("push_back", "/usr/include/c++/12/bits/stl_vector.h"));
    assert_false(function_is_own("void std::sort<Unit*, by rank>(Unit*)", NULL));
    assert_false(function_is_own("std::vector<int>::operator new", NULL));
    assert_false(function_is_own("operator new", NULL));
    assert_false(function_is_own("__memmove_avx_unaligned_erms", NULL));
    assert_false(function_is_own("read", NULL));
    assert_true(function_is_own("read", "/home/a/src/save.c"));
    assert_true(function_is_own("std::string Save::name<std::string>(int)", NULL));
    assert_true(function_is_own("Node::_process", "/home/a/include/node.h"));
    assert_true(function_is_own("plan_routes", NULL));
    assert_false(function_is_own("now_ms", "/home/a/src/game.c"));
    assert_false(function_is_own("GetTime", NULL));
    assert_true(function_is_own("get_users", NULL) && function_is_own("sleep_ms", NULL) &&
                function_is_own("tick", NULL));
    assert_true(script_is_own("main.lua"));
    assert_false(script_is_own("[C]"));
    assert_false(script_is_own(NULL));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_program_and_its_libraries_are_its_own_wherever_they_are_installed),
        cmocka_unit_test(the_system_a_bundled_runtime_and_an_interpreter_are_not),
        cmocka_unit_test(
            within_the_program_the_standard_library_is_known_by_its_headers_or_its_names),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
