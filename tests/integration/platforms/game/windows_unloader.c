/* Loads the client as an editor loads a plug-in, frees it while nng's threads run, and succeeds if
 * it is still there. */
#if defined(_WIN32) /* tools that read every file also run elsewhere */

#include <framewatch.h>
#include <windows.h>

typedef void (*any_function)(void);

int main(void) {
    HMODULE library = LoadLibraryW(L"framewatch.dll");
    if (!library) {
        return 2;
    }
    any_function open_sized = (any_function)GetProcAddress(library, "fw_open_sized");
    any_function close_client = (any_function)GetProcAddress(library, "fw_close");
    fw_client *fw = ((fw_client * (*)(const fw_options *, size_t)) open_sized)(NULL, 0);
    ((void (*)(fw_client *))close_client)(fw);
    FreeLibrary(library);
    return fw && GetModuleHandleW(L"framewatch.dll") ? 0 : 1;
}

#endif
