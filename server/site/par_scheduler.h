// Has each board's plain and tuned solution judged, as submits of the site's own: see db/par.h.
//
// Nothing is judged for a problem until it has a board, which it gets when somebody opens it or a
// screen has it. Each device model has one such job at a time, and only while one of its judges has
// nothing else to do. The job is cancelled as soon as that ends, and is queued again later.
#pragma once

#include "catalogue/problem.h"
#include "db/board_index.h"

struct site;

// Gives the problem a board on the site's own device, and puts that first in line. A failure is
// only logged, so that a full disk hides no page.
void par_scheduler_want(struct site *site, const struct problem *problem);
// For the board scheduler's turn. What fails is logged, and tried again later.
void par_scheduler_turn(struct site *site, const struct board_index *index, int64_t now_ms);
