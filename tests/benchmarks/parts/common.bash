# What every part of warpjudge-bench has. A part is a bash file NAME.part in this folder, whose first
# line says what it measures. It runs in a subshell that stops at the first error, with:
#   $device   cuda or emulator
#   $work     an empty folder of its own
#   $parts    this folder, for its data files
#   $helpers  the programs that tests/benchmarks/CMakeLists.txt builds
warpjudge=$root/bin/warpjudge
helpers=$root/libexec/warpjudge
cases=$root/share/warpjudge/test-cases
problems=$root/share/warpjudge/problems
PATH=${CUDA_HOME:+$CUDA_HOME/bin:}$root/toolkit/bin:$PATH:/usr/local/cuda/bin

gpu_says() {
    nvidia-smi --id=0 --query-gpu="$1" --format=csv,noheader
}

# Not "native", which would add a query of the GPU to a baseline.
architecture=sm_90
[[ $device == emulator ]] || architecture=sm_$(gpu_says compute_cap | tr -d .)

describe_host() {
    local gpu=emulator
    [[ $device == emulator ]] || gpu="$(gpu_says name), driver $(gpu_says driver_version)"
    echo "$gpu, CUDA $(nvcc --version | sed -n 's/.*, V//p')," \
        "$(nproc) cores of$(sed -n '/^model name/{s/.*://p;q}' /proc/cpuinfo)"
}

# skip REASON: ends the part, which has not failed.
skip() {
    echo "Skipped: $1"
    exit 0
}

needs_gpu() {
    [[ $device == cuda ]] || skip "it needs a GPU"
}

# calculate EXPRESSION: in floating point.
calculate() {
    awk "BEGIN { printf \"%.10g\n\", $1 }"
}

# row LABEL VALUE UNIT [REMARK]: a line of the table, to four figures.
row() {
    awk -v label="$1" -v value="$2" -v unit="$3" -v remark="${4-}" 'BEGIN {
        size = value < 0 ? -value : value
        places = size >= 1000 || value == int(value) ? 0 : size >= 100 ? 1 : size >= 10 ? 2 : 3
        printf "%-52s %9." places "f %-6s %s\n", label, value, unit, remark }'
}

# row_against LABEL VALUE UNIT BASELINE BASELINE_NAME [TARGET]: the same, with its ratio.
row_against() {
    row "$1" "$2" "$3" "$(printf '%.2f x %s' "$(calculate "$2 / $4")" "$5")${6:+ (target: $6)}"
}

# A series is a file of numbers in $work.

# quantile SERIES SHARE
quantile() {
    sort -g "$work/$1" | awk -v share="$2" '{ v[NR] = $1 } END {
        place = 1 + share * (NR - 1); below = int(place)
        printf "%.10g\n", v[below] + (place - below) * (v[below + 1] - v[below]) }'
}

median() {
    quantile "$1" 0.5
}

range() {
    echo "$(quantile "$1" 0) to $(quantile "$1" 1)"
}

# against_build LABEL SERIES [TARGET]: a row against the series `build`, unless it has no figures.
against_build() {
    [[ ! -s $work/$2 ]] || row_against "$1" "$(median "$2")" ms "$(median build)" "one build" "${3-}"
}

# timed SERIES COMMAND...: adds its milliseconds to the series.
timed() {
    local start=${EPOCHREALTIME/./}
    "${@:2}"
    echo $(((${EPOCHREALTIME/./} - start) / 1000)) >>"$work/$1"
}

# member NAME: the first such string or number in the JSON on standard input.
member() {
    sed -nE "s/\"$1\":\"?([^,\"}]*)/\n\1\n/; T; s/^[^\n]*\n//; P"
}

# vary FILE COPY: a copy that no cache has seen.
vary() {
    { cat "$1" && printf '\n__device__ int varied_%s;\n' "$SRANDOM"; } >"$2"
}

# one_build FILE [OPTION...]: the baseline of every time to a verdict.
one_build() {
    nvcc -O3 -arch="$architecture" -shared -Xcompiler -fPIC "$@" -o "$1.so"
}

# start_server [OPTION...]: on loopback with its data in $work/data, until stop_server or the end
# of the part. Sets $server, its process, and $api.
start_server() {
    : >"$work/log"
    "$warpjudge" serve --data "$work/data" --listen 127.0.0.1:0 ${device:+--device "$device"} \
        --no-par "$@" >"$work/log" 2>&1 &
    server=$!
    until api=$(grep -m 1 -o 'http://127.0.0.1:[0-9]*' "$work/log")/api/v1; do
        kill -0 $server 2>/dev/null || { cat "$work/log" && exit 2; }
        sleep 0.05
    done
}

stop_server() {
    [[ -z ${server-} ]] || { kill "$server" && wait "$server"; } || true
    server=
}

# sign_up NAME: sets $auth, the header of a new account.
sign_up() {
    local me="{\"name\": \"$1\", \"password\": \"only for this run\"}"
    curl -sSf "$api/users" -d "$me" >/dev/null
    auth="Authorization: Bearer $(curl -sSf "$api/tokens" -d "$me" | member token)"
}

# post PROBLEM FILE [CURL_OPTION...]: sets $id.
post() {
    id=$(curl -sSf "$api/submissions" -H "$auth" -F "problem=$1" -F "source=@$2" "${@:3}")
    [[ $id =~ \"id\":([0-9]+) ]] && id=${BASH_REMATCH[1]}
}

events() {
    curl -sSfN "$api/submissions/$id/events" -H "$auth"
}

# follow VERDICT: waits for the end of submission $id, which must be that.
follow() {
    local all
    all=$(events)
    [[ $all == *"\"verdict\":\"$1\""* ]] || { echo "${all: -1500}" >&2 && exit 1; }
}

# submit PROBLEM FILE VERDICT [CURL_OPTION...]
submit() {
    post "$1" "$2" "${@:4}"
    follow "$3"
}

# keep MEMBER...: adds each, from the result of submission $id, to the series of its name, which
# follows $prefix if that is set.
keep() {
    local result name
    result=$(curl -sSf "$api/submissions/$id" -H "$auth")
    for name; do
        # A stage comes before any other member of its name, such as the modelled cost.
        member "$name" <<<"$(grep -o '"stages_ms":[^}]*}' <<<"$result") $result" >>"$work/${prefix-}$name"
    done
}

# A problem's first job compiles its reference, once in a site's life.
open_problem() {
    submit "$1" "$cases/vector-add.typo.compile_error.cu" compile_error
}

# Sets $slugs to the problems in $WARPJUDGE_BENCH_PROBLEMS, or else to all.
choose_problems() {
    local slug
    read -ra slugs <<<"${WARPJUDGE_BENCH_PROBLEMS:-$("$warpjudge" problem list | cut -d ' ' -f 1 | xargs)}"
    for slug in "${slugs[@]}"; do
        [[ -f $problems/$slug/problem.json ]] || { echo "There is no problem $slug" >&2 && exit 2; }
    done
}

# A baseline runs on one core of every four.
baseline_lanes=$(($(nproc) / 4 > 1 ? $(nproc) / 4 : 1))

# lanes COUNT FUNCTION: shares $slugs out, in the background, until finish_lanes.
lanes() {
    local lane i
    for ((lane = 0; lane < $1; lane++)); do
        for ((i = lane; i < ${#slugs[@]}; i += $1)); do "$2" "${slugs[i]}"; done &
        lane_pids+=($!)
    done
}

finish_lanes() {
    local pid
    for pid in "${lane_pids[@]}"; do wait "$pid"; done
    lane_pids=()
}

# rank_ratios ABOVE BELOW: from the series SLUG.ABOVE and SLUG.BELOW, makes ABOVE, BELOW and
# `ratios`, and `ranking`, which has the slugs too.
rank_ratios() {
    local slug
    for slug in "${slugs[@]}"; do
        echo "$(calculate "$(<"$work/$slug.$1") / $(<"$work/$slug.$2")") $slug"
    done | sort -g >"$work/ranking"
    cut -d ' ' -f 1 "$work/ranking" >"$work/ratios"
    cat "$work"/*."$1" >"$work/$1"
    cat "$work"/*."$2" >"$work/$2"
}

# ncu_durations COMMAND...: makes the series `ncu`, of its launches of `add`, in microseconds.
ncu_durations() {
    ncu --clock-control none --kernel-name add --metrics gpu__time_duration.sum --print-units base "$@" |
        awk '/gpu__time_duration.sum/ { gsub(",", "", $3); print $3 / 1000 }' >"$work/ncu"
}

# rows_against_ncu SERIES: of our times for vector add, against the series `ncu`.
rows_against_ncu() {
    row "Nsight Compute's duration, 25M floats" "$(median ncu)" us
    row "Our time for it" "$(median "$1")" us \
        "$(printf '%+.2f us (target: within %.2f)' "$(calculate "$(median "$1") - $(median ncu)")" \
            "$(calculate "2 + $(median ncu) / 100")")"
}
