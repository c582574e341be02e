/* The pass between cuFFT's two transforms in a convolution. A thread takes two complex values, so
 * that it moves 16 bytes at once and the pass runs at the speed of a copy. */

static __device__ float2 product(float re, float im, float2 factor, float scale)
{
    return {(re * factor.x - im * factor.y) * scale, (re * factor.y + im * factor.x) * scale};
}

extern "C" __global__ void multiply(float4 *pairs, const float2 *filter, unsigned pair_count,
                                    unsigned filter_length, float scale)
{
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= pair_count)
        return;
    float4 pair = pairs[i];
    float2 first = product(pair.x, pair.y, filter[2 * i % filter_length], scale);
    float2 second = product(pair.z, pair.w, filter[(2 * i + 1) % filter_length], scale);
    pairs[i] = {first.x, first.y, second.x, second.y};
}
