/* Just enough of the PE and PDB formats to tell which build a file is of, and whether it has
 * symbols. llvm-symbolizer reads those, but checks no build id. */
#ifndef FRAMEWATCH_WINDOWS_FILES_H
#define FRAMEWATCH_WINDOWS_FILES_H

#include "code_file.h"

/* Each fills in the build id and the detail of an open file. */
bool identify_pe(code_file *self, fault *error);
bool identify_pdb(code_file *self, fault *error);

/* Appends a PE file with no code, which names the PDB at `pdb_path`. llvm-symbolizer reaches a PDB
 * only through one. */
void pe_make_stub(const char *pdb_path, buffer *out);

#endif
