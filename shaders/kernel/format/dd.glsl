// Double-double memory, by way of F64: the high parts alone.
struct uvec8 { uvec4 x, y; };

uvec4 high_doubles(uvec8 words) { return uvec4(words.x.xy, words.y.xy); }
uvec8 paired_doubles(uvec4 words) { return uvec8(uvec4(words.xy, 0, 0), uvec4(words.zw, 0, 0)); }

#define decode_dd(words) decode_f64(high_doubles(words))
#define encode_dd(a) paired_doubles(encode_f64(a))
