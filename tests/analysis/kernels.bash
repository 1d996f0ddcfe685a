# The kernels against which the emulator's counts and costs are checked. Source it from the project's
# root. The rules and the model were fitted to the first list, and to nothing in the second.
shopt -s nullglob
fitted=(problems/{sum,transpose,matmul}/solutions/*.accepted.cu)
held_out=(tests/analysis/held_out/*.cu
    problems/{vector-add,dot-product,softmax,row-softmax}/solutions/*.accepted.cu
    problems/{histogram,prefix-sum,gemv-fp16,gemm-fp16}/solutions/{plain,tuned}.accepted.cu
    problems/{conv2d,jacobi-2d,n-body}/solutions/{plain,tuned}.accepted.cu)

problem_of() {
    if [[ $1 == problems/* ]]; then cut -d/ -f2 <<<"$1"; else basename "$1" | cut -d. -f1; fi
}
