#include "pe_image.h"

enum {
    FIRST_PAGE_BYTES = 4096,
};

const IMAGE_NT_HEADERS64 *fwi_pe_headers(const loaded_image *image) {
    const IMAGE_DOS_HEADER *first = (const void *)image->start;
    if (first->e_magic != IMAGE_DOS_SIGNATURE ||
        (DWORD)first->e_lfanew > FIRST_PAGE_BYTES - sizeof(IMAGE_NT_HEADERS64)) {
        return NULL;
    }
    const IMAGE_NT_HEADERS64 *headers = (const void *)(image->start + first->e_lfanew);
    bool is_whole = headers->Signature == IMAGE_NT_SIGNATURE &&
                    headers->OptionalHeader.Magic == IMAGE_NT_OPTIONAL_HDR64_MAGIC;
    return is_whole ? headers : NULL;
}

const void *fwi_pe_bytes(const loaded_image *image, uint64_t offset, uint64_t bytes) {
    const IMAGE_NT_HEADERS64 *headers = fwi_pe_headers(image);
    for (size_t i = 0; headers && i < headers->FileHeader.NumberOfSections; i++) {
        const IMAGE_SECTION_HEADER *section = IMAGE_FIRST_SECTION(headers) + i;
        uint64_t within = offset - section->VirtualAddress;
        if (section->Characteristics & IMAGE_SCN_MEM_READ && within < section->Misc.VirtualSize &&
            bytes <= section->Misc.VirtualSize - within) {
            return image->start + offset;
        }
    }
    return NULL;
}

const void *fwi_pe_directory(const loaded_image *image, size_t entry, size_t item_bytes,
                             size_t *count) {
    const IMAGE_NT_HEADERS64 *headers = fwi_pe_headers(image);
    IMAGE_DATA_DIRECTORY place = {0};
    if (headers && entry < headers->OptionalHeader.NumberOfRvaAndSizes) {
        place = headers->OptionalHeader.DataDirectory[entry];
    }
    const void *items = fwi_pe_bytes(image, place.VirtualAddress, place.Size);
    *count = items ? place.Size / item_bytes : 0;
    return items;
}
