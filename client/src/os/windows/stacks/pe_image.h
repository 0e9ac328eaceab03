/* The headers of a program or a DLL that the loader has mapped. */
#ifndef FRAMEWATCH_PE_IMAGE_H
#define FRAMEWATCH_PE_IMAGE_H

#include "ntdll.h"

#include "loaded_images.h"

/* Null if the image has wiped its header, as some packers do. */
const IMAGE_NT_HEADERS64 *fwi_pe_headers(const loaded_image *image);
/* Null unless all of those bytes lie in one section that can be read. */
const void *fwi_pe_bytes(const loaded_image *image, uint64_t offset, uint64_t bytes);
/* One of IMAGE_DIRECTORY_ENTRY_*, or null with no items. */
const void *fwi_pe_directory(const loaded_image *image, size_t entry, size_t item_bytes,
                             size_t *count);

#endif
