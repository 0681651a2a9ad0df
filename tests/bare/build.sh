# shellcheck shell=bash
# Sourced, from the root, to build the layers that play and breed with nothing but a compiler. Objects go to $work.
: "${work:?}"
objects=()
includes=(-I. -Isrc -Itests/bare)
# As in cmake/Flags.cmake.
host_flags=("${includes[@]}" -O2 -fopenmp -D_GNU_SOURCE -ffp-contract=off -fno-math-errno -fno-trapping-math -Wno-psabi)

# queue COMPILER ARGUMENT...: one more object, for compile_queued.
queue() {
    objects+=("$work/${#objects[@]}.o")
    echo "$* -c -o ${objects[-1]}" >>"$work/queue"
}

compile_queued() {
    xargs -P "$(nproc)" -L 1 env <"$work/queue"
    rm "$work/queue"
}

# queue_engine COMPILER WIDTH [FLAG]...: the kernels are built once, with these flags, and stand for every instruction set.
queue_engine() {
    local file
    queue "$1" "${host_flags[@]}" -DSK_WIDTH="$2" "${@:3}" -DSK_KERNELS=sk_kernels_portable src/cpu/kernels.c
    for file in src/{core,config,brain,world,task,cpu,evolve,optimiser,island}/*.c tests/bare/cjson/cJSON.c; do
        [ "$file" = src/cpu/kernels.c ] || queue "$1" "${host_flags[@]}" "$file"
    done
    objects+=(-Xlinker "--defsym=sk_kernels_avx2=sk_kernels_portable" -Xlinker "--defsym=sk_kernels_avx512=sk_kernels_portable")
}
