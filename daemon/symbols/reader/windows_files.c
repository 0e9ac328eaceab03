#include "windows_files.h"

#include "alloc.h"
#include "wire_limits.h"

#include <string.h>

/* Places in a PE file, each from the start of its own header. */
enum {
    DOS_BYTES = 64,
    DOS_PE_AT = 60,
    PE_SIGNATURE = 0x4550,
    PE_MACHINE = 4,
    PE_SECTION_COUNT = 6,
    PE_TIME_STAMP = 8,
    PE_SYMBOLS_AT = 12,
    PE_SYMBOL_COUNT = 16,
    PE_OPTIONAL_BYTES = 20,
    PE_BYTES = 24,
    SYMBOL_BYTES = 18,
    OPTIONAL_64_BIT = 0x20b,
    OPTIONAL_IMAGE_BYTES = 56,
    OPTIONAL_DIRECTORY_COUNT_64 = 108,
    OPTIONAL_DEBUG_32 = 144,
    OPTIONAL_DEBUG_64 = 160,
    OPTIONAL_BYTES_64 = 240,
    SECTION_IMAGE_BYTES = 8,
    SECTION_ADDRESS = 12,
    SECTION_FILE_BYTES = 16,
    SECTION_FILE_AT = 20,
    SECTION_BYTES = 40,
    DEBUG_TYPE = 12,
    DEBUG_DATA_BYTES = 16,
    DEBUG_DATA_ADDRESS = 20,
    DEBUG_DATA_AT = 24,
    DEBUG_BYTES = 28,
    DEBUG_TYPE_CODEVIEW = 2,
    CODEVIEW_SIGNATURE = 0x53445352, /* "RSDS" */
    CODEVIEW_ID = 4,
    CODEVIEW_PATH = 24,
    GUID_BYTES = 16,
    BUILD_ID_BYTES = GUID_BYTES + 4, /* the GUID, then the age */
};

/* A PDB is a set of streams, each a list of blocks. A directory, in blocks too, lists them. */
enum {
    PDB_BLOCK_BYTES = 32,
    PDB_BLOCK_COUNT = 40,
    PDB_DIRECTORY_MAP = 52,
    PDB_LEAST_BLOCK_BYTES = 512,
    STREAM_INFO = 1,
    STREAM_DEBUG = 3,
    INFO_GUID = 12,
    DEBUG_STREAM_AGE = 8, /* the info's own age moves on when a tool edits the file */
};

/* Reading past the end sets `failed` and gives zeros, so a caller checks once. */
typedef struct {
    const regular_file *file;
    bool failed;
} reader;

static void read_bytes(reader *in, int64_t at, void *bytes, size_t length) {
    memset(bytes, 0, length);
    in->failed |= !regular_file_read(in->file, at, bytes, length);
}

static int64_t read_number(reader *in, int64_t at, size_t length) {
    unsigned char bytes[4] = {0};
    read_bytes(in, at, bytes, length);
    return bytes[0] | bytes[1] << 8 | bytes[2] << 16 | (int64_t)bytes[3] << 24;
}

/* A longer name than 8 bytes is a slash and a place among the strings. */
static phrase section_name(reader *in, int64_t section, int64_t strings) {
    phrase name = {0};
    read_bytes(in, section, name.text, 8);
    if (name.text[0] == '/') {
        regular_file_read(in->file, strings + strtol(name.text + 1, NULL, 10), name.text, 32);
    }
    return name;
}

static void read_codeview(reader *in, int64_t entries, int64_t bytes, code_file *self) {
    for (int64_t entry = entries; entry < entries + bytes && !in->failed; entry += DEBUG_BYTES) {
        int64_t record = read_number(in, entry + DEBUG_DATA_AT, 4);
        if (read_number(in, entry + DEBUG_TYPE, 4) == DEBUG_TYPE_CODEVIEW &&
            read_number(in, record, 4) == CODEVIEW_SIGNATURE) {
            char id[BUILD_ID_BYTES], path[WIRE_MAX_PATH_BYTES + 1] = "";
            read_bytes(in, record + CODEVIEW_ID, id, sizeof id);
            regular_file_read(in->file, record + CODEVIEW_PATH, path, sizeof path - 1);
            self->build_id = build_id_text(id, sizeof id);
            self->pdb_path = path[0] ? alloc_text(path) : NULL;
            return;
        }
    }
}

bool identify_pe(code_file *self, fault *error) {
    reader in = {.file = &self->file};
    int64_t start = read_number(&in, DOS_PE_AT, 4), optional = start + PE_BYTES;
    in.failed |= read_number(&in, start, 4) != PE_SIGNATURE;
    /* Without a CodeView record, a build is known as Microsoft's symbol servers know it. */
    if (read_number(&in, start + PE_TIME_STAMP, 4) != 0) {
        char id[8];
        read_bytes(&in, start + PE_TIME_STAMP, id, 4);
        read_bytes(&in, optional + OPTIONAL_IMAGE_BYTES, id + 4, 4);
        self->build_id = build_id_text(id, sizeof id);
    }
    bool is_64_bit = read_number(&in, optional, 2) == OPTIONAL_64_BIT;
    int64_t debug = optional + (is_64_bit ? OPTIONAL_DEBUG_64 : OPTIONAL_DEBUG_32);
    int64_t debug_address = read_number(&in, debug, 4),
            debug_bytes = read_number(&in, debug + 4, 4);
    int64_t strings = read_number(&in, start + PE_SYMBOLS_AT, 4) +
                      read_number(&in, start + PE_SYMBOL_COUNT, 4) * SYMBOL_BYTES;
    int64_t section = optional + read_number(&in, start + PE_OPTIONAL_BYTES, 2);
    bool has_dwarf = false, has_link = false;
    for (int64_t left = read_number(&in, start + PE_SECTION_COUNT, 2); left > 0 && !in.failed;
         left--, section += SECTION_BYTES) {
        int64_t at = read_number(&in, section + SECTION_FILE_AT, 4);
        int64_t bytes = read_number(&in, section + SECTION_FILE_BYTES, 4);
        int64_t within = debug_address - read_number(&in, section + SECTION_ADDRESS, 4);
        in.failed |= at + bytes > self->file.bytes;
        if (within >= 0 && within + debug_bytes <= bytes) {
            read_codeview(&in, at + within, debug_bytes, self);
        }
        phrase name = section_name(&in, section, strings);
        has_dwarf |= strcmp(name.text, ".debug_info") == 0;
        has_link |= strcmp(name.text, ".gnu_debuglink") == 0;
    }
    /* llvm-symbolizer would follow either path, and use whatever it found there. */
    self->detail = has_dwarf && !has_link && !self->pdb_path ? DETAIL_LINES : DETAIL_NONE;
    return !in.failed || fail(error, FAULT_INPUT, "it is cut short or damaged");
}

static int64_t directory_word(reader *in, int64_t block_bytes, int64_t index) {
    int64_t map = read_number(in, PDB_DIRECTORY_MAP, 4) * block_bytes, at = index * 4;
    return read_number(
        in, read_number(in, map + at / block_bytes * 4, 4) * block_bytes + at % block_bytes, 4);
}

/* The directory has the number of streams, the size of each, and then each one's blocks. */
static int64_t stream_start(reader *in, int64_t block_bytes, int64_t stream) {
    int64_t index = 1 + directory_word(in, block_bytes, 0);
    for (int64_t before = 0; before < stream; before++) {
        int64_t bytes = directory_word(in, block_bytes, 1 + before);
        index += bytes == UINT32_MAX ? 0 : (bytes + block_bytes - 1) / block_bytes;
    }
    return directory_word(in, block_bytes, index) * block_bytes;
}

bool identify_pdb(code_file *self, fault *error) {
    reader in = {.file = &self->file};
    int64_t block_bytes = read_number(&in, PDB_BLOCK_BYTES, 4);
    in.failed |= block_bytes < PDB_LEAST_BLOCK_BYTES || block_bytes > UINT16_MAX ||
                 read_number(&in, PDB_BLOCK_COUNT, 4) * block_bytes > self->file.bytes;
    if (!in.failed) {
        char id[BUILD_ID_BYTES];
        read_bytes(&in, stream_start(&in, block_bytes, STREAM_INFO) + INFO_GUID, id, GUID_BYTES);
        read_bytes(&in, stream_start(&in, block_bytes, STREAM_DEBUG) + DEBUG_STREAM_AGE,
                   id + GUID_BYTES, 4);
        self->build_id = build_id_text(id, sizeof id);
        self->detail = DETAIL_LINES;
    }
    return !in.failed || fail(error, FAULT_INPUT, "it is cut short or damaged");
}

void pe_make_stub(const char *pdb_path, buffer *out) {
    enum {
        OPTIONAL = DOS_BYTES + PE_BYTES,
        SECTION = OPTIONAL + OPTIONAL_BYTES_64,
        DEBUG = SECTION + SECTION_BYTES,
        RECORD = DEBUG + DEBUG_BYTES,
        ADDRESS = 0x1000, /* of the one section, which holds the debug entry and its record */
    };
    uint32_t record_bytes = CODEVIEW_PATH + (uint32_t)strlen(pdb_path) + 1;
    const struct {
        size_t at;
        uint32_t value;
    } fields[] = {
        {0, 'M' | 'Z' << 8},
        {DOS_PE_AT, DOS_BYTES},
        {DOS_BYTES, PE_SIGNATURE},
        {DOS_BYTES + PE_MACHINE, 0x8664},
        {DOS_BYTES + PE_SECTION_COUNT, 1},
        {DOS_BYTES + PE_OPTIONAL_BYTES, OPTIONAL_BYTES_64},
        {OPTIONAL, OPTIONAL_64_BIT},
        {OPTIONAL + OPTIONAL_DIRECTORY_COUNT_64, 16},
        {OPTIONAL + OPTIONAL_DEBUG_64, ADDRESS},
        {OPTIONAL + OPTIONAL_DEBUG_64 + 4, DEBUG_BYTES},
        {SECTION + SECTION_IMAGE_BYTES, DEBUG_BYTES + record_bytes},
        {SECTION + SECTION_ADDRESS, ADDRESS},
        {SECTION + SECTION_FILE_BYTES, DEBUG_BYTES + record_bytes},
        {SECTION + SECTION_FILE_AT, DEBUG},
        {DEBUG + DEBUG_TYPE, DEBUG_TYPE_CODEVIEW},
        {DEBUG + DEBUG_DATA_BYTES, record_bytes},
        {DEBUG + DEBUG_DATA_ADDRESS, ADDRESS + DEBUG_BYTES},
        {DEBUG + DEBUG_DATA_AT, RECORD},
        {RECORD, CODEVIEW_SIGNATURE},
    };
    unsigned char bytes[RECORD + CODEVIEW_PATH] = {0};
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        for (size_t place = 0; place < 4; place++) {
            bytes[fields[i].at + place] |= (unsigned char)(fields[i].value >> 8 * place);
        }
    }
    buffer_add(out, bytes, sizeof bytes);
    buffer_add(out, pdb_path, strlen(pdb_path) + 1);
}
