/* The registers of a copy that frame_chain.c can walk. That file needs nothing of Apple's. */
#ifndef FRAMEWATCH_FRAME_CHAIN_H
#define FRAMEWATCH_FRAME_CHAIN_H

enum {
    CHAIN_PC,
    CHAIN_FP,
    CHAIN_LINK, /* known only on arm64 */
};

#endif
