// A double as a float of 13 bits, rounded to odd: two more than either 16-bit format keeps.
uint odd_float(uvec2 words)
{
    uint sign = words.y & 0x80000000u, size = words.y ^ sign;
    size = size & ~0xffu | min(size & 0xffu | words.x, 1u) << 8;
    int exponent = int(size >> 20) - (1023 - 127);
    uint normal = size - (1023 - 127 << 20) << 3;
    uint subnormal = (size << 3 & 0x7fffffu | 0x800000u) >> clamp(1 - exponent, 0, 31);
    uint beyond = mix(0x7f800000u, 0x7fc00000u, size > 0x7ff00000u);
    return sign | mix(mix(normal, subnormal, exponent < 1), beyond, exponent > 0xfe);
}

uvec2 odd_floats(uvec4 words) { return uvec2(odd_float(words.xy), odd_float(words.zw)); }

#define encode_odd_f32(a) odd_floats(encode_odd_f64(a))
