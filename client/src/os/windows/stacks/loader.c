/* Follows Windows' loader, with LdrRegisterDllNotification. It announces a DLL before DllMain runs,
 * and again before the DLL is unmapped. */
#define PSAPI_VERSION 2 /* in kernel32, so there is nothing more to link */
#include "pe_image.h"

#include <psapi.h>
#include <stdlib.h>
#include <string.h>
#include <winternl.h>

enum {
    REASON_LOADED = 1,
    CODEVIEW_ID_BYTES = 20, /* after "RSDS": a GUID and an age */
    MOST_LISTED_MODULES = 4096,
};

typedef struct {
    ULONG flags;
    const UNICODE_STRING *path, *name;
    const uint8_t *start;
    ULONG bytes;
} loader_news;

typedef void CALLBACK news_call(ULONG reason, const loader_news *news, void *context);
typedef LONG NTAPI register_call(ULONG flags, news_call *call, void *context, void **cookie);
typedef BOOLEAN NTAPI is_exiting_call(void);

static is_exiting_call *is_exiting;

/* What a symbol server knows the file by: its CodeView record, or else its time stamp and size. */
static void read_build_id(loaded_image *image, const IMAGE_NT_HEADERS64 *headers) {
    module_name *name = &image->name;
    size_t count;
    const IMAGE_DEBUG_DIRECTORY *entries =
        fwi_pe_directory(image, IMAGE_DIRECTORY_ENTRY_DEBUG, sizeof *entries, &count);
    for (size_t i = 0; i < count; i++) {
        const char *record =
            fwi_pe_bytes(image, entries[i].AddressOfRawData, strlen("RSDS") + CODEVIEW_ID_BYTES);
        if (entries[i].Type == IMAGE_DEBUG_TYPE_CODEVIEW && record &&
            strncmp(record, "RSDS", strlen("RSDS")) == 0) {
            name->build_id_bytes = CODEVIEW_ID_BYTES;
            memcpy(name->build_id, record + strlen("RSDS"), CODEVIEW_ID_BYTES);
            return;
        }
    }
    const DWORD id[] = {headers->FileHeader.TimeDateStamp, headers->OptionalHeader.SizeOfImage};
    name->build_id_bytes = id[0] ? sizeof id : 0;
    memcpy(name->build_id, id, name->build_id_bytes);
}

static void announce(const uint8_t *start, const WCHAR *path, size_t path_units) {
    loaded_image image = {.start = start, .bias = (uintptr_t)start};
    const IMAGE_NT_HEADERS64 *headers = fwi_pe_headers(&image);
    if (!headers) {
        return;
    }
    image.bytes = headers->OptionalHeader.SizeOfImage;
    image.name.is_program = !(headers->FileHeader.Characteristics & IMAGE_FILE_DLL);
    read_build_id(&image, headers);
    /* A path that is too long loses its start, since its end names the file. */
    while (path_units > 0 && WideCharToMultiByte(CP_UTF8, 0, path, (int)path_units, NULL, 0, NULL,
                                                 NULL) >= MODULE_PATH_BYTES) {
        path++, path_units--;
    }
    WideCharToMultiByte(CP_UTF8, 0, path, (int)path_units, image.name.path, MODULE_PATH_BYTES - 1,
                        NULL, NULL);
    fwi_image_loaded(&image);
}

static void CALLBACK on_news(ULONG reason, const loader_news *news, void *context) {
    (void)context;
    if (is_exiting()) {
        return; /* the other threads have been ended, and one may have held the table's lock */
    }
    if (reason == REASON_LOADED) {
        announce(news->start, news->path->Buffer, news->path->Length / sizeof(WCHAR));
    } else {
        fwi_image_unloading(news->start);
    }
}

/* Another thread may be unloading it, so it is held while it is read. */
static void announce_listed(HMODULE listed) {
    HMODULE module;
    if (GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS, (const WCHAR *)listed,
                           &module)) {
        WCHAR path[2 * MODULE_PATH_BYTES];
        announce((const uint8_t *)module, path, GetModuleFileNameW(module, path, ARRAYSIZE(path)));
        FreeLibrary(module);
    }
}

bool fwi_images_watch(void) {
    register_call *watch = (register_call *)ntdll_function("LdrRegisterDllNotification");
    is_exiting = (is_exiting_call *)ntdll_function("RtlDllShutdownInProgress");
    /* The loader will call this code for as long as the process lasts. */
    static const WCHAR in_module[] = L"framewatch";
    HMODULE own;
    GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_PIN | GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS,
                       in_module, &own);
    void *cookie;
    DWORD room = MOST_LISTED_MODULES * sizeof(HMODULE), bytes = 0;
    HMODULE *modules = malloc(room);
    bool ok = modules && watch && is_exiting && watch(0, on_news, NULL, &cookie) == 0 &&
              EnumProcessModules(GetCurrentProcess(), modules, room, &bytes);
    for (size_t i = 0; ok && i < bytes / sizeof(HMODULE) && i < MOST_LISTED_MODULES; i++) {
        announce_listed(modules[i]);
    }
    free(modules);
    return ok;
}
