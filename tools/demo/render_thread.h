/* A thread that draws each frame while the main thread works on the next. */
#ifndef FRAMEWATCH_DEMO_RENDER_THREAD_H
#define FRAMEWATCH_DEMO_RENDER_THREAD_H

#include "world.h"

#include <framewatch.h>

bool render_thread_start(fw_client *fw);
/* Waits until the last frame is drawn, and hands over the open one. */
void render_thread_submit(const draw_list *list);
void render_thread_stop(void);

#endif
