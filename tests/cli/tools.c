// export, profile and check, as a person types them.
#include "tests/cli/shell.h"

static void export_writes_a_file_says_how_to_use_it_and_overwrites_nothing(NO_STATE)
{
    site_write("a.cu", "// mine\n");
    const char *said = shell(0, "warpjudge export sum a.cu --sizes N=77").out;
    assert_contains(said, "sum-standalone.cu -o sum\n");
    assert_contains(said, "cuda-gdb");
    assert_contains(site_read("sum-standalone.cu"), "\n// mine\n");

    assert_trouble("warpjudge export sum a.cu", "--force replaces it");
    assert_contains(site_read("sum-standalone.cu"), "N=77");
    shell(0, "warpjudge export sum a.cu --force --seed 9");
    assert_string_equal(site_read("sum-standalone.cu"),
                        shell(0, "warpjudge export sum a.cu --seed 9 --print").out);
}

static void export_names_what_is_wrong_with_its_arguments(NO_STATE)
{
    site_write("a.cu", "");
    assert_trouble("warpjudge export sum", "PROBLEM FILE or --id");
    assert_trouble("warpjudge export sum a.cu --id 1", "PROBLEM FILE or --id");
    assert_trouble("warpjudge export sum a.cu --seed -1", "--seed must be");
    assert_trouble("warpjudge export sum a.cu --sizes N=0", "N");
    assert_trouble("warpjudge export --id 1 --sizes N=1", "not with --id");
}

static void export_fetches_a_submission_from_the_site(NO_STATE)
{
    submit(log_in("ada"), "// sent");
    assert_contains(shell(0, "warpjudge export --id 1").out, "Wrote vector-add-standalone.cu");
    assert_contains(site_read("vector-add-standalone.cu"), "\n// sent\n");
    assert_trouble("warpjudge export --id 2", "does not exist");
}

static void a_remote_profile_is_printed_and_its_report_saved(NO_STATE)
{
    log_in("ada");
    site_write("a.cu",
               "{\"result\": {\"attachment\": \"cmVwb3J0\", \"profile\": {\"report\": {},"
               "\"kernels\": [{\"name\": \"add\\u001b[2J\", \"load_efficiency\": 0.125,"
               "\"lines\": [{\"line\": 4, \"sectors\": {\"actual\": 8, \"ideal\": 1}}]}]}}}");
    const char *said = shell(0, "warpjudge profile sum a.cu --remote --report a.ncu-rep").out;
    assert_contains(said, "\nadd [2J: ");
    assert_contains(said, " 12%  Load efficiency\n");
    assert_contains(said, "line 4, at work; 8.0 times the ideal sectors");
    assert_string_equal(site_read("a.ncu-rep"), "report");
}

static void a_remote_check_prints_its_findings_and_what_did_not_finish(NO_STATE)
{
    log_in("ada");
    site_write("a.cu", "{\"result\": {\"check\": {\"findings\": [{\"text\": \"On line 4\"}],"
                       "\"tools\": [{\"name\": \"memcheck\", \"cases\": 2, \"findings\": 1,"
                       "\"last_case\": \"N=5\", \"incomplete\": \"Too slow.\"}]}}}");
    assert_contains(
        shell(0, "warpjudge check sum a.cu --remote").out,
        "memcheck: 1 finding in 2 cases, up to N=5\nToo slow.\n\nFindings:\n- On line 4");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(export_writes_a_file_says_how_to_use_it_and_overwrites_nothing),
        FOLDER_TEST(export_names_what_is_wrong_with_its_arguments),
        SITE_TEST(export_fetches_a_submission_from_the_site),
        SITE_TEST(a_remote_profile_is_printed_and_its_report_saved),
        SITE_TEST(a_remote_check_prints_its_findings_and_what_did_not_finish),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
