// A report is a heading and some indented lines, each after a prefix:
//
//   ========= Invalid __global__ read of size 4 bytes
//   =========     at add(const float *, int)+0x50 in solution.cu:2
//   =========     by thread (1,0,0) in block (0,0,0)
#include "judge/explain/sanitizer/log.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"

#define PREFIX "========= "

enum report_kind {
    REPORT_NONE,
    REPORT_ERROR,
    REPORT_RACES, // the heading has one access, and each line another that races with it
    REPORT_HAZARD,
};

struct report {
    enum report_kind kind;
    struct finding finding;
};

// What follows the mark, or NULL.
static const char *after(const char *text, const char *mark)
{
    const char *found = text ? strstr(text, mark) : NULL;
    return found ? found + strlen(mark) : NULL;
}

static uint64_t number_after(const char *text, const char *mark)
{
    const char *digits = after(text, mark);
    return digits ? strtoull(digits, NULL, 0) : 0;
}

static int line_in(const char *text)
{
    uint64_t line = number_after(text, " " SOLUTION_FILE_NAME ":")
                        ?: number_after(text, " " TRITON_FILE_NAME ":");
    return line <= SOURCE_MAX_BYTES ? (int)line : 0;
}

static bool read_index(const char *text, const char *mark, long index[3])
{
    const char *rest = after(text, mark);
    for (int i = 0; rest && i < 3; i++) {
        char *end = NULL;
        index[i] = strtol(rest + (*rest == ','), &end, 10);
        rest = end;
    }
    return rest != NULL;
}

static bool same_access(const struct party *a, const struct party *b)
{
    return a->line == b->line && a->writes == b->writes;
}

// A race has its writer first, and of two writers the earlier line.
static struct finding in_order(struct finding finding)
{
    struct party first = finding.first;
    if (finding.kind == FINDING_RACE && finding.second.writes &&
        (!first.writes || finding.second.line < first.line)) {
        finding.first = finding.second;
        finding.second = first;
    }
    return finding;
}

static struct finding *find_like(struct sanitizer_log *log, const struct finding *finding)
{
    for (struct finding *old = log->findings; old < log->findings + log->count; old++) {
        if (old->kind == finding->kind && same_access(&old->first, &finding->first) &&
            same_access(&old->second, &finding->second) &&
            strcmp(old->heading, finding->heading) == 0 &&
            old->nearest_address == finding->nearest_address) {
            return old;
        }
    }
    return NULL;
}

static uint64_t distance_of(const struct finding *finding)
{
    uint64_t ahead = finding->address - finding->nearest_address;
    return finding->address >= finding->nearest_address ? ahead : -ahead;
}

static void record(struct sanitizer_log *log, struct finding finding)
{
    finding = in_order(finding);
    struct finding *old = find_like(log, &finding);
    if (old) {
        finding.count += old->count;
        finding.warning &= old->warning;
        *old = distance_of(&finding) < distance_of(old) ? finding : *old;
        old->count = finding.count;
        old->warning = finding.warning;
    } else if (log->count < LOG_MAX_FINDINGS) {
        log->findings[log->count++] = finding;
    }
}

static void give_threads(struct sanitizer_log *log, struct finding hazard)
{
    hazard = in_order(hazard);
    struct finding *race = find_like(log, &hazard);
    if (race && !race->first.has_thread && hazard.first.has_thread && hazard.second.has_thread) {
        race->first = hazard.first;
        race->second = hazard.second;
        memcpy(race->block, hazard.block, sizeof race->block);
    }
}

static void close_report(struct sanitizer_log *log, struct report *report)
{
    struct finding *finding = &report->finding;
    if (report->kind == REPORT_HAZARD) {
        give_threads(log, *finding);
    } else if (report->kind == REPORT_ERROR && finding->first.has_thread) {
        record(log, *finding);
    } else if (report->kind == REPORT_ERROR && !log->trouble[0] &&
               strcasestr(finding->heading, "error") && !strstr(finding->heading, "Target app")) {
        snprintf(log->trouble, sizeof log->trouble, "%s", finding->heading);
    }
    *report = (struct report){0};
}

static void read_heading(struct report *report, const char *text)
{
    struct finding *finding = &report->finding;
    if (strstr(text, "Race reported between ")) {
        report->kind = REPORT_RACES;
        finding->kind = FINDING_RACE;
        finding->warning = strncasecmp(text, "error", strlen("error")) != 0;
        finding->first =
            (struct party){.line = line_in(text), .writes = strstr(text, "between Write") != NULL};
    } else if (strstr(text, " hazard detected")) {
        report->kind = REPORT_HAZARD;
        finding->kind = FINDING_RACE;
        read_index(text, "in block (", finding->block);
    } else if (!strstr(text, "SUMMARY: ")) {
        report->kind = REPORT_ERROR;
        finding->kind = FINDING_OTHER;
        finding->count = 1;
        snprintf(finding->heading, sizeof finding->heading, "%s", text);
        if (sscanf(text, "Invalid __%15[a-z]__", finding->space) == 1) {
            finding->first.writes = !strstr(text, " read ");
            finding->bytes = (long)(number_after(text, "of size ") % KIB);
        }
    }
}

static void read_error_detail(struct finding *finding, const char *text)
{
    // The innermost frame that is the submission's.
    finding->first.line = finding->first.line ?: line_in(text);
    if (text_starts_with(text, "by thread ")) {
        finding->first.has_thread = read_index(text, "thread (", finding->first.thread);
        read_index(text, "block (", finding->block);
    } else if (*finding->space &&
               (text_starts_with(text, "Access ") || text_starts_with(text, "Address "))) {
        finding->address = strtoull(after(text, " 0x") ?: "", NULL, 16);
        finding->kind = strstr(text, "misaligned") ? FINDING_MISALIGNED : FINDING_OUT_OF_BOUNDS;
    } else if (strstr(text, "nearest allocation at ")) {
        finding->nearest_address = number_after(text, "nearest allocation at ");
        finding->nearest_bytes = number_after(text, "of size ");
    }
}

static void read_detail(struct sanitizer_log *log, struct report *report, const char *text)
{
    struct finding *finding = &report->finding;
    if (report->kind == REPORT_RACES && text_starts_with(text, "and ")) {
        finding->second =
            (struct party){.line = line_in(text), .writes = text_starts_with(text, "and Write")};
        finding->count = (double)number_after(strrchr(text, '['), "[");
        record(log, *finding);
    } else if (report->kind == REPORT_HAZARD && strstr(text, " Thread (")) {
        struct party *party = finding->first.has_thread ? &finding->second : &finding->first;
        *party = (struct party){.line = line_in(text), .writes = text_starts_with(text, "Write")};
        party->has_thread = read_index(text, " Thread (", party->thread);
    } else if (report->kind == REPORT_ERROR) {
        read_error_detail(finding, text);
    }
}

void sanitizer_log_read(struct sanitizer_log *log, const char *text)
{
    AUTO_FREE char *lines = string_copy(text);
    char *rest = lines;
    struct report report = {0};
    for (const char *line; (line = strsep(&rest, "\n"));) {
        if (!text_starts_with(line, PREFIX)) {
            continue;
        }
        line += strlen(PREFIX);
        if (*line == ' ') {
            read_detail(log, &report, line + strspn(line, " "));
        } else if (*line) {
            close_report(log, &report);
            read_heading(&report, line);
        }
    }
    close_report(log, &report);
}
