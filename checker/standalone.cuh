// ---- The round: inputs, the right answer, a call of solve, and the comparison --------------------

using namespace referee;

static void check(cudaError_t status, const char *when)
{
    if (status != cudaSuccess) {
        printf("runtime_error: %s: %s\n", when, cudaGetErrorString(status));
        exit(1);
    }
}

static void finish(const char *when)
{
    check(cudaGetLastError(), when);
    check(cudaDeviceSynchronize(), when);
}

// Each array is an allocation of exactly its size, so that compute-sanitizer sees its bounds.
static void *allocate(size_t bytes, const void *contents = nullptr)
{
    void *memory = nullptr;
    check(cudaMalloc(&memory, bytes), "allocating the arrays");
    check(contents ? cudaMemcpy(memory, contents, bytes, cudaMemcpyDefault)
                   : cudaMemset(memory, 0, bytes),
          "filling the arrays");
    return memory;
}

static unsigned blocks_for(uint64_t elements)
{
    return elements / 256 < 4096 ? elements / 256 + 1 : 4096;
}

__global__ void poison(uint8_t *data, uint64_t bytes)
{
    EACH (i, bytes) {
        data[i] = uint8_t(poison_word >> i % 4 * 8);
    }
}

static void *make_input(const argument &input, uint64_t input_seed)
{
    void *memory = allocate(input.bytes);
    array to = {uint64_t(memory), input.elements, input.type};
    generate_task task = {to, input_seed, input.low, input.high, input.spike};
    generate<<<blocks_for(to.elements), 256>>>(task);
    if (task.spike != 0) {
        plant_spikes<<<1, 1>>>(task);
    }
    return memory;
}

static void write_input(const argument &input, void *memory)
{
    array to = {uint64_t(memory), input.elements, input.type};
    void *listed = allocate(input.elements * sizeof(double), input.listed);
    convert<<<blocks_for(to.elements), 256>>>(to, (const double *)listed);
}

// What solve gets: a copy of an input, or an output that is zeroed or holds a NaN pattern.
static void *stage(const argument &array, const void *input)
{
    void *memory = allocate(array.bytes, input);
    if (!array.read && !array.zeroed) {
        poison<<<blocks_for(array.bytes), 256>>>((uint8_t *)memory, array.bytes);
    }
    return memory;
}

static bool is_right(const argument &output, const void *given, const void *right)
{
    compare_task task = {{uint64_t(given), output.elements, output.type},
                         uint64_t(right),
                         output.tolerance,
                         output.floor,
                         output.elements,
                         1,
                         1,
                         poison_word};
    comparison found, *on_device = (comparison *)allocate(sizeof found);
    compare<<<blocks_for(output.elements), 256>>>(task, on_device);
    sample_first_wrong<<<1, 1>>>(task, on_device);
    finish("comparing");
    check(cudaMemcpy(&found, on_device, sizeof found, cudaMemcpyDefault), "comparing");
    if (found.wrong) {
        printf("wrong_answer: %llu of the %llu elements of %s are wrong, and %llu of those were "
               "never written.\nThe first is %s[%llu]: expected %.9g, got %.9g, allowed error "
               "%.3g.\n",
               found.wrong, (unsigned long long)output.elements, output.name, found.untouched,
               output.name, ~found.first_wrong, found.expected, found.got, found.allowed);
    }
    return !found.wrong;
}

static bool is_unchanged(const argument &input, const void *given, const void *original)
{
    unsigned long long first, *on_device = (unsigned long long *)allocate(sizeof first);
    change_task task = {uint64_t(given), uint64_t(original), input.bytes};
    find_change<<<blocks_for(input.elements), 256>>>(task, on_device);
    finish("comparing");
    check(cudaMemcpy(&first, on_device, sizeof first, cudaMemcpyDefault), "comparing");
    if (first) {
        printf("wrong_answer: %s[%llu] was changed, and %s is an input.\n", input.name,
               ~first / (input.bytes / input.elements), input.name);
    }
    return !first;
}

static int play_round()
{
    constexpr int count = sizeof arguments / sizeof *arguments;
    static warpjudge_value own[count * SLOT_COUNT + 1], given[count];
    own[count * SLOT_COUNT].warpjudge_integer = ~seed;
    for (int i = 0; i < count; i++) {
        const argument &at = arguments[i];
        warpjudge_value &input = own[i * SLOT_COUNT + SLOT_INPUT];
        if (at.read) {
            input.warpjudge_address = make_input(at, problem::Random{seed}.bits(i));
        } else if (!at.written && at.type >= ELEMENT_INT8) {
            input.warpjudge_integer = at.value;
        } else if (!at.written) {
            input.warpjudge_real = at.value;
        }
        if (at.written) {
            own[i * SLOT_COUNT + SLOT_EXPECTED].warpjudge_address =
                allocate(at.elements * sizeof(expected));
        }
    }
    if (shaped) {
        problem::call(REFERENCE_PREPARE, own);
    }
    for (int i = 0; i < count; i++) {
        if (arguments[i].listed) {
            write_input(arguments[i], own[i * SLOT_COUNT + SLOT_INPUT].warpjudge_address);
        }
    }
    problem::call(REFERENCE_ANSWER, own);
    for (int i = 0; i < count; i++) {
        given[i] = own[i * SLOT_COUNT + SLOT_INPUT];
        if (arguments[i].elements) {
            given[i].warpjudge_address = stage(arguments[i], given[i].warpjudge_address);
        }
        own[i * SLOT_COUNT + SLOT_GIVEN] = given[i];
    }
    finish("making the inputs and the right answer");

    cudaProfilerStart();
    warpjudge_solve(given);
    finish("in solve");
    cudaProfilerStop();

    problem::call(REFERENCE_REVIEW, own);
    for (int i = 0; i < count; i++) {
        if (arguments[i].written &&
            !is_right(arguments[i], given[i].warpjudge_address,
                      own[i * SLOT_COUNT + SLOT_EXPECTED].warpjudge_address)) {
            return 1;
        }
    }
    for (int i = 0; i < count; i++) {
        if (arguments[i].read_only &&
            !is_unchanged(arguments[i], given[i].warpjudge_address,
                          own[i * SLOT_COUNT + SLOT_INPUT].warpjudge_address)) {
            return 1;
        }
    }
    printf("accepted: %s\n", label);
    return 0;
}
