/* A running session's newest frames, in fixed memory, and the HUD's figures for them. */
#ifndef FRAMEWATCH_WINDOW_H
#define FRAMEWATCH_WINDOW_H

#include "fault.h"
#include "source_info.h"
#include "wire.h"

/* Fails if these frames would take the session past the protocol's limits on names. */
bool window_check_names(const frames *window, const frames *arriving, fault *error);

/* Adds the frames from `first` on, without those of loading sections, and keeps the last `size`. */
void window_add(frames *window, size_t size, const frames *arrived, int64_t first);

/* Makes frames fit for analysis: gives each series its role, and removes the wholly unknown. */
void window_prepare(frames *set, const source_info *info);
/* Fills an empty `copy` with the window, so prepared. */
void window_copy(const frames *window, const source_info *info, frames *copy);
double window_budget_us(const source_info *info);

wire_hud window_hud(const frames *window);

#endif
