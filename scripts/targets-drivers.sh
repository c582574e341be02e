# shellcheck shell=bash disable=SC2154 # scripts/targets sets `work` and `quick`
# The targets that are other drivers.

compiling_tools=(spirfft-tool spirfft-fit)
declare -A intel_ids=([kabylake]=5917 [tigerlake]=9a49 [a770]=56a0)

prepare_chip() {
    if [[ $1 == adreno* || $1 == mali ]]; then
        build_for_linux arm64 aarch64 "${compiling_tools[@]}"
        return
    fi
    once mesa unpack bookworm-backports amd64 mesa-vulkan-drivers libdrm2 libdrm-amdgpu1
    if [[ -v intel_ids[$1] ]]; then
        install_packages libdrm-dev
        cc -shared -fPIC -Wall -Wextra -Werror -I/usr/include/libdrm tests/targets/intel_stub.c \
            -o "$work/intel_stub.so.$$"
        mv "$work/intel_stub.so.$$" "$work/intel_stub.so"
    fi
    [[ -f build/CMakeCache.txt ]] || configure build
    cmake --build build --target "${compiling_tools[@]}"
}

# on_chip CHIP PROGRAM ARGUMENT...
on_chip() {
    local chip=$1 program=$2 mesa=$work/mesa/usr
    local settings=(SPIRFFT_CACHE_DIR= MESA_SHADER_CACHE_DISABLE=true)
    shift 2
    if [[ $chip == adreno* || $chip == mali ]]; then
        local driver=freedreno
        if [[ $chip == mali ]]; then # a G610, whose driver is not yet meant for use
            driver=panfrost
            settings+=(PAN_GPU_ID=a867 PAN_I_WANT_A_BROKEN_VULKAN_DRIVER=1)
        else
            settings+=(FD_GPU_ID="${chip#adreno}")
        fi
        env "${settings[@]}" VK_ICD_FILENAMES="$work/arm64/usr/share/vulkan/icd.d/${driver}_icd.json" \
            qemu-aarch64 -L "$work/arm64" \
            -E LD_PRELOAD="$work/arm64/usr/lib/aarch64-linux-gnu/lib${driver}_noop_drm_shim.so" \
            "build/arm64/$program" "$@"
        return
    fi
    if [[ -v intel_ids[$chip] ]]; then
        settings+=(VK_ICD_FILENAMES="$mesa/share/vulkan/icd.d/intel_icd.json"
            LD_PRELOAD="$work/intel_stub.so" INTEL_STUB_ID="${intel_ids[$chip]}")
        [[ $chip != a770 ]] || settings+=(INTEL_STUB_DISCRETE=1)
    else
        settings+=(VK_ICD_FILENAMES="$mesa/share/vulkan/icd.d/radeon_icd.json"
            RADV_FORCE_FAMILY="$chip")
    fi
    env "${settings[@]}" LD_LIBRARY_PATH="$mesa/lib/x86_64-linux-gnu" "build/$program" "$@"
}

# check_spills PERCENT CHIP...: at most that share of the benchmark's F32 and F16 kernels spill.
check_spills() {
    local percent=$1 chip cases
    shift
    mapfile -t cases < <(awk -F, '$3 ~ /^f(32|16)/ { print $2 "," $3 "," $4 "," $5 }' \
        tools/bench/cases/h100-peers.csv)
    prepare_chip "$1"
    local failed=0 runs=()
    for chip; do
        on_chip "$chip" spirfft-fit statistics --most-spilling "$percent" "${cases[@]}" \
            >"$work/$chip.txt" 2>&1 &
        runs+=($!)
    done
    for chip; do
        wait "${runs[0]}" || failed=1
        runs=("${runs[@]:1}")
        echo "$(tail -n 1 "$work/$chip.txt") (each kernel is in $work/$chip.txt)"
    done
    return "$failed"
}

try_amd() {
    check_spills 0 navi31 navi21 vega10 polaris10
}

try_intel() {
    check_spills 0 kabylake tigerlake a770
}

try_adreno() {
    check_spills 0 adreno740
    check_spills 10 adreno660
}

# conda-forge's lavapipe fuses fma and flushes subnormals. Debian 12's does neither.
try_lavapipe() {
    local prefix=$work/lavapipe/prefix tests=(-L precision -LE long)
    ! $quick || tests+=(-E '^(precision_features|emulated_f64)$')
    once lavapipe micromamba create -qy -p "$prefix" --override-channels -c conda-forge mesa-lavapipe
    configure_tests
    cmake --build build
    # That driver needs a newer C++ runtime than the one that the tests would load first.
    VK_ICD_FILENAMES=$(echo "$prefix"/share/vulkan/icd.d/lvp_icd*.json) \
    LD_PRELOAD=$prefix/lib/libstdc++.so.6 \
        ctest --test-dir build -j "$cores" --output-on-failure --no-tests=error "${tests[@]}"
}

# SwiftShader has a phone's limits and features, and is held to a phone's version of Vulkan here.
try_swiftshader() {
    once swiftshader unpack bookworm amd64 chromium-common
    configure_tests
    local tests=(complex convolution hooks layouts sequences)
    $quick || tests+=(real expressions sparse)
    cmake --build build --target spirfft-tool "${tests[@]/#/test_}"
    export VK_ICD_FILENAMES=$work/swiftshader/usr/lib/chromium/vk_swiftshader_icd.json
    SPIRFFT_TEST_VULKAN_1_1=1 ctest --test-dir build -j "$cores" --output-on-failure \
        -R "^($(IFS='|' && echo "${tests[*]}"))\$"
    $quick || build/spirfft check
}

# Debian 12's SPIRV-Cross is older than that of any MoltenVK in use. Debian 13's needs its own libc.
translate_to_metal() {
    local libraries=$work/spirv-cross/usr/lib/x86_64-linux-gnu
    "$libraries/ld-linux-x86-64.so.2" --library-path "$libraries" \
        "$work/spirv-cross/usr/bin/spirv-cross" --msl --msl-version 20300 "$1" --output "$1.metal"
}

# Fills the cache folder with kernels of every kind and precision, planned as for Apple's GPUs.
compile_for_apple() {
    local bench=(build/spirfft-bench --warm-plans --peers none)
    export SPIRFFT_CACHE_DIR=$1 SPIRFFT_PROFILE=apple SPIRFFT_DISABLE=float64 GALLIVM_PERF=nopt
    "${bench[@]}" {c2c,r2c,dct1,dct2,dct4},{f32,f16,f16/f32,bf16},15,3 r2c,{f64,f64-emulated,dd},6,3 \
        c2c{+window,+magnitude,+convolve},f32,64,4 c2c,f32,{61,48x40,32768},1
    build/tests/test_sequences 2>&1 # for an expression and a sparse product
    build/tests/test_formula_cpp    # for a formula by itself, and one in a plan
    SPIRFFT_DISABLE=float64,addresses "${bench[@]}" r2c,f32,16x6,2
}

# Apple's compiler leaves alone a function that is marked optnone, and does not inline it.
try_metal() {
    once spirv-cross unpack trixie amd64 spirv-cross libc6 libstdc++6 libgcc-s1
    configure_tests
    cmake --build build --target spirfft-bench test_sequences test_formula_cpp extract_modules
    local folder=$work/metal module
    rm -rf "$folder"
    (compile_for_apple "$folder/cache") >/dev/null
    build/tests/extract_modules "$folder" "$folder"/cache/*.spirfft
    local modules=("$folder"/*.spv)
    for module in "${modules[@]}"; do
        translate_to_metal "$module"
    done
    echo "${#modules[@]} kernels translate to Metal."
    if grep -lE 'optnone|\bdouble\b' "$folder"/*.metal; then
        echo "Those have an optnone function, or a double." >&2
        return 1
    fi
}
