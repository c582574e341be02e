// The two 16-bit formats, in the low half of a uint. Vulkan leaves the rounding of packHalf2x16 and
// the fate of subnormals to the driver; these round to nearest even and keep them everywhere.
#ifndef SF_HALF_BITS_GLSL
#define SF_HALF_BITS_GLSL

uint sf_bf16_bits(float x)
{
    uint bits = floatBitsToUint(x);
    uint rounded = bits + 0x7fffu + (bits >> 16 & 1u);
    return mix(rounded, bits | 0x00400000u, (bits & 0x7fffffffu) > 0x7f800000u) >> 16;
}

float sf_bf16_value(uint bits) { return uintBitsToFloat(bits << 16); }

uint sf_f16_bits(float x)
{
    uint bits = floatBitsToUint(x), size = bits & 0x7fffffffu;
    uint normal = min(size - 0x38000000u + 0xfffu + (size >> 13 & 1u) >> 13, 0x7c00u);
    uint subnormal = uint(roundEven(min(abs(x), 1.0) * 16777216.0));
    uint rounded = mix(mix(normal, subnormal, size < 0x38800000u), 0x7e00u, size > 0x7f800000u);
    return bits >> 16 & 0x8000u | rounded;
}

float sf_f16_value(uint bits)
{
    uint size = bits & 0x7fffu;
    uint normal = (size << 13) + mix(0x38000000u, 0x70000000u, size >= 0x7c00u);
    uint subnormal = floatBitsToUint(float(size) * (1.0 / 16777216.0));
    return uintBitsToFloat((bits & 0x8000u) << 16 | mix(normal, subnormal, size < 0x400u));
}

#endif
