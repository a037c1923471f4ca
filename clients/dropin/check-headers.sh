#!/usr/bin/env bash
# <rocblas/rocblas.h> beside an installed <hip/hip_runtime.h>, in either order: in C, C++ and HIP C++.
# Usage: check-headers.sh BUILD_DIRECTORY CLANG; HIP_PATH may name a HIP outside /usr.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
build=$1 clang=$2 hip=${HIP_PATH:-/usr}/include
[[ -f $hip/hip/hip_runtime.h ]] || { echo "HIP's headers are not installed" && exit 1; }
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
flags=(-Wall -Wextra -Werror -D__HIP_PLATFORM_AMD__ -I "$here/../../library/include" -I "$build/library/interface/include"
    -idirafter "$hip")

for order in "hip/hip_runtime.h rocblas/rocblas.h" "rocblas/rocblas.h hip/hip_runtime.h"; do
    # shellcheck disable=SC2086
    printf '#include <%s>\n' $order >plain.c
    echo 'float part(rocblas_handle h, hipStream_t s, rocblas_float_complex z) { return rocblas_set_stream(h, s) ? z.x : z.y; }' >>plain.c
    gcc "${flags[@]}" -std=c99 -fsyntax-only plain.c
    g++ "${flags[@]}" -fsyntax-only -x c++ plain.c
    g++ "${flags[@]}" -fsyntax-only -x c++ plain.c -DROCM_MATHLIBS_API_USE_HIP_COMPLEX -DROCM_USE_FLOAT16
done

# Older HIP headers need a macro that clang has dropped.
as_hip=("$clang" "${flags[@]}" -x hip -nogpulib -nogpuinc --offload-arch=gfx1010 -include __clang_hip_runtime_wrapper.h
    -Wno-macro-redefined -Wno-deprecated-pragma -D__AMDGCN_WAVEFRONT_SIZE=32)
"${as_hip[@]}" --cuda-device-only --no-gpu-bundle-output -DHIP_FIRST -std=c++17 -O1 -c "$here/hip_headers.hip" -o device.o
"${as_hip[@]}" --cuda-host-only -std=c++17 -c "$here/hip_headers.hip" -o host.o
"$clang" host.o -L "$build/lib/anyblas/rocblas" -lrocblas -Wl,-rpath,"$build/lib/anyblas/rocblas" -o host
ANYBLAS_DEVICE=host ./host
