// An analysis as a result shows it: the members `analysis` and `advice` of docs/reference/tools.md.
#pragma once

#include "emulator/analysis.h"
#include "judge/explain/advice.h"

// Makes an analysis that came out of a box safe to read, and puts its hazards in order of gravity,
// less those that another explains.
void findings_tidy(struct analysis *analysis);
// Adds both members. `label` names the case.
void findings_add(struct result *result, const struct analysis *analysis, const char *label);

// advice.c. What a line wastes, as a share of all the launches' memory traffic or instructions.
double advice_heat(const struct analysis *analysis, const struct line_counts *counts);
// One sentence, which the caller frees.
MUST_USE char *advice_on_hazard(const struct hazard *hazard);
MUST_USE struct advice_list analysis_advice(const struct analysis *analysis);
