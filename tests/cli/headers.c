// A file with local headers: what is joined into it, and where its errors are said to be.
#include <signal.h>

#include "cli/origins.h"
#include "tests/cli/shell.h"

#define SOLVE "extern \"C\" void solve(const float* A, const float* B, float* C, int N)\n"

static void write_project(const char *sum)
{
    shell(0, "mkdir -p src/detail common");
    site_write("src/main.cu", "#include \"cuda_runtime.h\"\n"
                              "#if 0\n#include \"kernel.cuh\"\n#endif\n"
                              "#include \"kernel.cuh\" /* a comment\n that goes on */\n"
                              "# include <sizes.h>\n"
                              "#include \"./kernel.cuh\"\n" SOLVE
                              "{\n    add<<<(N + BLOCK - 1) / BLOCK, BLOCK>>>(A, B, C, N);\n}\n");
    site_write("src/kernel.cuh",
               text("\xEF\xBB\xBF#pragma once\r\n#include \"detail/index.h\"\r\n"
                    "__global__ void add(const float* A, const float* B, float* C, int N)\r\n"
                    "{\r\n    if (index() < N) C[index()] = %s;\r\n}",
                    sum));
    site_write("index.h", "#ifndef INDEX_H\n#define INDEX_H\n#include \"../kernel.cuh\"\n"
                          "#define index() (blockIdx.x * blockDim.x + threadIdx.x)\n#endif\n");
    shell(0, "iconv -f UTF-8 -t UTF-16 index.h >src/detail/index.h");
    site_write("common/sizes.h", "// nvcc-options: -use_fast_math\n#define BLOCK 256\n");
}

#define JUDGE "warpjudge judge vector-add src/main.cu --device emulator --sizes N=9 -Icommon "

static void project_is_judged_with_its_headers(NO_STATE)
{
    write_project("A[index()] + B[index()]");
    assert_contains(shell(0, JUDGE).out, "Compiled with --use_fast_math\n");
}

static void errors_name_the_header_and_its_line(NO_STATE)
{
    write_project("missing");
    struct reply result = shell(1, JUDGE "--json").json;
    assert_at(result, "diagnostics.0.file", "src/kernel.cuh");
    assert_at(result, "diagnostics.0.line", "5");
    assert_contains(at(result, "message"), "Line 5 of src/kernel.cuh: ");
    assert_contains(at(result, "compiler_output"), "src/kernel.cuh(5): error");
}

static void site_gets_one_file_and_its_lines_are_turned_back(NO_STATE)
{
    const char *ada = log_in("ada");
    site_write("a.cu", "{\n#include \"a.h\"\n");
    site_write("a.h", "one\ntwo\n");
    struct reply sent = shell(0, "warpjudge submit vector-add a.cu --json").json;
    assert_at(sent, "source", "{\n// #include \"a.h\"\none\ntwo\n// end of \"a.h\"\n");
    assert_at(get(ada, "/submissions/1"), "language", "cuda");
    site_write("a.py", "#include \"a.h\"\n");
    assert_trouble("warpjudge submit vector-add a.py", "no judge of this site has Triton");

    AUTO_JOINED_SOURCE struct joined_source source = {0};
    buffer_puts(&source.text, site_read("a.cu"));
    struct error err;
    assert_ok(
        headers_join(text("%s/a.cu", site.folder), (const char *const[]){NULL}, &source, &err),
        err);
    AUTO_JSON cJSON *result =
        cJSON_Parse(requoted("{'message':'Lines 1 and 4, deadline 4, line 4 of /x.h, line 99',"
                             "'stdout':'line 4','failure':{'line':3}}"));
    origins_restore_json(&source, result);
    struct reply restored = {.json = result};
    assert_at(restored, "message",
              text("Lines 1 of %s/a.cu and 2 of %s/a.h, deadline 4, line 4 of /x.h, line 99",
                   site.folder, site.folder));
    assert_at(restored, "stdout", "line 4");
    assert_at(restored, "failure.line", "1");
}

static const char *sent_for(const char *source)
{
    site_write("in/a.cu", source);
    return at(shell(0, "warpjudge submit vector-add in/a.cu --json").json, "source");
}

static void only_headers_within_the_folders_are_read(NO_STATE)
{
    log_in("ada");
    shell(0, "mkdir in && echo secret | tee out.h in/.env >in/b.h && ln -s ../out.h in/link.h");
    const char *const refused[] = {"../out.h", "link.h", ".env", text("%s/out.h", site.folder)};
    for (size_t i = 0; i < ARRAY_COUNT(refused); i++) {
        const char *sent = sent_for(text("#include \"%s\"\n", refused[i]));
        assert_contains(sent, "#error ");
        assert_null(strstr(sent, "secret"));
    }
    const char *quoted =
        "/*\n#include \"b.h\"\n*/ R\"x(\n#include \"b.h\"\n)x\" // \\\n#include \"b.h\"\n";
    assert_string_equal(sent_for(quoted), quoted);
    assert_contains(sent_for("#include \"a.cu\"\n"), "without end");
    site_write("in/a.cu", "#include \"a.cu\"\n#include \"a.cu\"\n");
    assert_trouble("warpjudge submit vector-add in/a.cu", "larger than the limit");
    assert_trouble("warpjudge submit vector-add in/a.cu -I nowhere", "nowhere");
}

static void saving_a_header_sends_a_watched_file_again(NO_STATE)
{
    const char *ada = log_in("ada");
    site_write("a.cu", "#include \"a.h\"\n");
    site_write("a.h", "first\n");
    struct process watching = shell_start("exec warpjudge run vector-add a.cu --watch");
    read_until(watching.err, "Watching");
    site_write("a.h", "second\n");
    read_until(watching.err, "Watching");
    kill(watching.pid, SIGINT);
    shell_finish(watching);
    assert_contains(at(get(ada, "/submissions/2"), "source"), "second");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(project_is_judged_with_its_headers),
        FOLDER_TEST(errors_name_the_header_and_its_line),
        SITE_TEST(site_gets_one_file_and_its_lines_are_turned_back),
        SITE_TEST(only_headers_within_the_folders_are_read),
        SITE_TEST(saving_a_header_sends_a_watched_file_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
