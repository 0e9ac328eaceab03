/* collected SECONDS: the frame thread keeps a list that only its stack points to, while another
 * thread has the Boehm collector stop it again and again. */
#define GC_THREADS
#include "framewatch.h"

#include <gc.h>
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    NODES = 2000,
};

typedef struct node {
    struct node *next;
    long value;
} node;

static _Atomic bool is_over;

static void *collect(void *unused) {
    while (!is_over) {
        GC_gcollect();
        usleep(500);
    }
    return unused;
}

static bool list_survives(void) {
    node *list = NULL;
    for (long i = 0; i < NODES; i++) {
        node *added = GC_MALLOC(sizeof *added);
        *added = (node){list, i};
        list = added;
    }
    long expected = NODES;
    while (list && list->value == expected - 1) {
        list = list->next;
        expected--;
    }
    return expected == 0;
}

int main(int count, char **arguments) {
    uint64_t end_ns = fw_now_ns() + strtoull(arguments[count - 1], NULL, 10) * 1000000000;
    GC_INIT();
    fw_client *fw = fw_open(NULL);
    pthread_t collector;
    pthread_create(&collector, NULL, collect, NULL);
    bool is_whole = true;
    for (int frame = 0; is_whole && fw_now_ns() < end_ns; frame++) {
        fw_frame(fw);
        for (uint64_t until_ns = fw_now_ns() + (frame % 4 ? 1000000 : 40000000);
             is_whole && fw_now_ns() < until_ns;) {
            is_whole = list_survives();
        }
    }
    is_over = true;
    pthread_join(collector, NULL);
    fw_close(fw);
    return is_whole && GC_get_gc_no() > 10 ? 0 : 1;
}
