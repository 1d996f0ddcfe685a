# What the two verdict parts share. They set $rounds and $target.
plain=$cases/vector-add.plain.accepted.cu
file=$work/varied.cu

start_server
sign_up bench
vary "$plain" "$file" && submit vector-add "$file" accepted
for ((i = 0; i < rounds; i++)); do
    vary "$plain" "$file"
    ((i % 2)) || timed build one_build "$file"
    timed verdict submit vector-add "$file" accepted
    keep compile wait start check time cost time_us
    if ((i % 4 == 0)); then
        vary "$plain" "$file" && submit vector-add "$file" accepted -F kind=run
        timed again submit vector-add "$file" accepted
        prefix=again- keep compile
        vary "$cases/vector-add.typo.compile_error.cu" "$file"
        timed error submit vector-add "$file" compile_error
    fi
done

row "One nvcc build of vector add" "$(median build)" ms
against_build "HTTP submit to verdict" verdict "$target"
for stage in compile wait start check time cost; do
    against_build "  $stage" $stage
done
against_build "Submit after a run of the same source" again
against_build "  compile" again-compile
against_build "Compile error" error 0.5
row "Idle server, resident" "$(awk '/VmRSS/ { print $2 * 1.024 / 1000 }' /proc/$server/status)" MB
