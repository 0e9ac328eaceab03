/* The tables, their version, and the way from each version to the next. */
#ifndef FRAMEWATCH_SCHEMA_H
#define FRAMEWATCH_SCHEMA_H

#include "database.h"

/* Checks the file, then creates or upgrades its tables. Writes nothing to one that it refuses. */
bool schema_prepare(database *db, fault *error);

#endif
