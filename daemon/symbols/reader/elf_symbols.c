/* Finds the symbol that each address lies in. One that lies past a symbol's size gets none: in a
 * stripped file, the nearest exported function is usually the wrong one. */
#include "lookup.h"

#include <string.h>

/* Of several names for one function, `nanosleep` is better than `__GI___nanosleep`. Above 0. */
static int rank_of(const GElf_Sym *symbol, const char *name) {
    size_t underscores = strspn(name, "_");
    bool is_local = GELF_ST_BIND(symbol->st_info) == STB_LOCAL;
    return 1 + !is_local + (underscores == 0 ? 4 : underscores == 1 ? 2 : 0);
}

static void search_table(lookup *self, Elf *elf, Elf_Scn *section) {
    GElf_Ehdr start;
    GElf_Shdr header;
    Elf_Data *data = section ? elf_getdata(section, NULL) : NULL;
    if (!data || !gelf_getshdr(section, &header) || !gelf_getehdr(elf, &start)) {
        return;
    }
    /* On 32-bit Arm the lowest bit only marks Thumb code. */
    uint64_t mask = start.e_machine == EM_ARM ? ~UINT64_C(1) : UINT64_MAX;
    GElf_Sym symbol;
    for (int index = 0; gelf_getsym(data, index, &symbol); index++) {
        int type = GELF_ST_TYPE(symbol.st_info);
        if ((type != STT_FUNC && type != STT_GNU_IFUNC) || symbol.st_shndx == SHN_UNDEF) {
            continue;
        }
        uint64_t first = symbol.st_value & mask;
        for (size_t i = lookup_from(self, first);
             i < self->count && self->entries[i].offset - first < symbol.st_size; i++) {
            const char *name = elf_strptr(elf, header.sh_link, symbol.st_name);
            if (name && name[0] && rank_of(&symbol, name) > self->entries[i].symbol_rank) {
                self->entries[i].symbol = name;
                self->entries[i].symbol_rank = rank_of(&symbol, name);
            }
        }
    }
}

void lookup_find_symbols(lookup *self, const code_file *file) {
    search_table(self, file->elf, elf_find_section(file->elf, SHT_DYNSYM, NULL));
    search_table(self, file->elf, elf_find_section(file->elf, SHT_SYMTAB, NULL));
}
