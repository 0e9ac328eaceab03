/* Between unwinder.c and a system whose loader announces each library that it loads or unloads. */
#ifndef FRAMEWATCH_LOADED_IMAGES_H
#define FRAMEWATCH_LOADED_IMAGES_H

#include "unwinder.h"

/* The program or a library, as it lies in memory. */
typedef struct {
    const uint8_t *start; /* its header */
    uint64_t bytes;       /* from there, taking in all of its code */
    uint64_t bias;        /* an address in memory, less the offset that is sent for it */
    module_name name;
} loaded_image;

/* The unwinding of one copy. No image is unmapped while it lasts. */
typedef struct stack_walk stack_walk;

/* ---- From unwinder.c ---- */

/* An image that is already known is left as it is. */
void fwi_image_loaded(const loaded_image *image);
/* Before it is unmapped. This waits for a walk in progress. */
void fwi_image_unloading(const void *start);

/* The image that lay at this address when the copy was taken, and still does; or null. */
const loaded_image *fwi_walk_image(stack_walk *walk, uint64_t address);
/* Adds the next call outwards. False once there is no room for more. */
bool fwi_walk_add(stack_walk *walk, uint64_t address);
/* The calls that are added from here on are guesses. */
void fwi_walk_start_guessing(stack_walk *walk);

/* ---- From the system ---- */

/* Announces every image that is loaded, now and from now on. It is called once. */
bool fwi_images_watch(void);
/* Adds the calls of a copy. It must not wait for the loader. Only one walk runs at a time. */
void fwi_walk_stack(stack_walk *walk, const stack_copy *copy);

#endif
