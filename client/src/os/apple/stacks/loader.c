/* Follows dyld. It announces the images that are already loaded too. */
#include "loaded_images.h"

#include <dlfcn.h>
#include <mach-o/dyld.h>
#include <mach-o/loader.h>
#include <string.h>

/* The header is the start of __TEXT, which holds all the code. An offset is an address as the file
 * has it, which is what atos takes, and the build id is the UUID that a dSYM shares. */
static void on_load(const struct mach_header *header, intptr_t slide) {
    loaded_image image = {.start = (const uint8_t *)header, .bias = (uint64_t)slide};
    image.name.is_program = header->filetype == MH_EXECUTE;
    const uint8_t *at = image.start + sizeof(struct mach_header_64);
    for (uint32_t i = 0; i < header->ncmds; i++) {
        const struct load_command *command = (const void *)at;
        const struct segment_command_64 *segment = (const void *)at;
        const struct uuid_command *id = (const void *)at;
        if (command->cmd == LC_SEGMENT_64 &&
            strncmp(segment->segname, SEG_TEXT, sizeof segment->segname) == 0) {
            image.bytes = segment->vmsize;
        } else if (command->cmd == LC_UUID) {
            image.name.build_id_bytes = sizeof id->uuid;
            memcpy(image.name.build_id, id->uuid, sizeof id->uuid);
        }
        at += command->cmdsize;
    }
    Dl_info found;
    if (dladdr(header, &found) && found.dli_fname) {
        strncpy(image.name.path, found.dli_fname, MODULE_PATH_BYTES - 1);
    }
    fwi_image_loaded(&image);
}

static void on_unload(const struct mach_header *header, intptr_t slide) {
    (void)slide;
    fwi_image_unloading(header);
}

bool fwi_images_watch(void) {
    _dyld_register_func_for_remove_image(on_unload);
    _dyld_register_func_for_add_image(on_load);
    return true;
}
