// Instructions that each lane computes from its own registers.
#include "machine.h"

#include <algorithm>
#include <cfenv>
#include <cmath>
#include <limits>

namespace warpsim {
namespace {

using u16 = uint16_t;
using u32 = uint32_t;
using u64 = uint64_t;
template <class T> constexpr bool is_real = std::is_floating_point_v<T>;
template <class T> constexpr u32 width = 8 * sizeof(T);
template <class T>
using Wide = std::conditional_t<std::is_signed_v<T>, std::conditional_t<sizeof(T) == 8, __int128, int64_t>,
                                std::conditional_t<sizeof(T) == 8, unsigned __int128, u64>>;

template <class F, class R, class... A, size_t... I>
inline void apply(const F &f, R (F::*)(A...) const, std::index_sequence<I...>, Warp &warp, Instruction &at,
                  Mask mask) {
    const uint64_t *const in[] = {warp.in(at.in[I])...};
    Lanes result;
    EACH_LANE (lane) result.of[lane] = to_bits(f(from_bits<A>(in[I][lane])...));
    warp.write(at.out[0], result, mask);
}

template <class F, class R, class... A> constexpr size_t arity(R (F::*)(A...) const) {
    return sizeof...(A);
}

// The handler that computes `f` in all lanes, and keeps the active ones. So `f` must not trap.
template <class F> Handler lanewise(F f) {
    static const F kept = f;
    return [](Warp &warp, Instruction &at, Mask mask) {
        apply(kept, &F::operator(), std::make_index_sequence<arity(&F::operator())>(), warp, at, mask);
    };
}

template <class F> Handler for_integer(const std::string &type, F make) {
    if (type == "s16") return make(int16_t());
    if (type == "s32") return make(int32_t());
    if (type == "s64") return make(int64_t());
    if (type == "u16" || type == "b16") return make(u16());
    if (type == "u32" || type == "b32") return make(u32());
    return type == "u64" || type == "b64" ? make(u64()) : nullptr;
}

template <class F> Handler for_real(const std::string &type, F make) {
    return type == "f32" ? make(float()) : type == "f64" ? make(double()) : nullptr;
}

template <class F> Handler for_number(const std::string &type, F make) {
    if (type == "s8") return make(int8_t());
    if (type == "u8") return make(uint8_t());
    return type[0] == 'f' ? for_real(type, make) : for_integer(type, make);
}

// A card gives one NaN for all single-precision arithmetic.
template <class T> T tidy(T x) {
    if constexpr (std::is_same_v<T, float>)
        if (x != x) return from_bits<float>(0x7fffffff);
    return x;
}

template <class T, class From> T clamped(From x) {
    constexpr T least = std::numeric_limits<T>::min(), most = std::numeric_limits<T>::max();
    if constexpr (is_real<From>) {
        if (x != x) return sizeof(T) == 8 || sizeof(From) == 8 ? T(1ull << (width<T> - 1)) : 0;
        return x <= (From)least ? least : x >= (From)most ? most : (T)x;
    } else
        return (T)std::clamp<__int128>(x, least, most);
}

template <class T> T whole(T x, int rounding) {
    return rounding == 1   ? std::trunc(x)
           : rounding == 2 ? std::floor(x)
           : rounding == 3 ? std::ceil(x)
                           : std::rint(x);
}

template <class T> T extreme(T a, T b, bool most, bool keeps_nan) {
    if (a != a || b != b) return tidy(keeps_nan ? a + b : a != a ? b : a);
    return (a < b || (a == b && std::signbit(a))) == most ? b : a;
}

template <class T> Handler real_operation(const Opcode &op, std::vector<u64> &more) {
    const std::string &name = op.name;
    if (!op.only("rn rz rm rp NaN")) return nullptr;
    if (name == "add") return lanewise([](T a, T b) { return tidy(a + b); });
    if (name == "sub") return lanewise([](T a, T b) { return tidy(a - b); });
    if (name == "mul") return lanewise([](T a, T b) { return tidy(a * b); });
    if (name == "div") return lanewise([](T a, T b) { return tidy(a / b); });
    if (name == "fma" || name == "mad")
        return lanewise([](T a, T b, T c) { return tidy(std::fma(a, b, c)); });
    if (name == "rcp") return lanewise([](T a) { return tidy(1 / a); });
    if (name == "sqrt") return lanewise([](T a) { return tidy(std::sqrt(a)); });
    if (name == "neg") return lanewise([](T a) { return tidy(-a); });
    if (name == "abs") return lanewise([](T a) { return tidy(std::fabs(a)); });
    if (name == "copysign") return lanewise([](T a, T b) { return std::copysign(b, a); });
    more = {name == "max", op.has("NaN")};
    if (name != "min" && name != "max") return nullptr;
    return lanewise([](T a, T b, bool most, bool keeps_nan) { return extreme(a, b, most, keeps_nan); });
}

template <class T> Handler bit_operation(const Opcode &op, std::vector<u64> &more) {
    using U = std::make_unsigned_t<T>;
    const std::string &name = op.name;
    if (!op.only("shiftamt")) return nullptr;
    if (name == "and") return lanewise([](U a, U b) { return U(a & b); });
    if (name == "or") return lanewise([](U a, U b) { return U(a | b); });
    if (name == "xor") return lanewise([](U a, U b) { return U(a ^ b); });
    if (name == "not") return lanewise([](U a) { return U(~a); });
    if (name == "shl") return lanewise([](U a, u32 n) { return U(n < width<T> ? (u64)a << n : 0); });
    if (name == "shr") return lanewise([](T a, u32 n) { return T(n < width<T> ? a >> n : a < 0 ? -1 : 0); });
    if (name == "popc") return lanewise([](U a) { return __builtin_popcountll(a); });
    if (name == "clz")
        return lanewise([](U a) { return a ? __builtin_clzll(a) - (64 - width<T>) : width<T>; });
    if (name == "brev")
        return lanewise([](U a) {
            u64 x = __builtin_bswap64(a);
            x = (x & 0x0f0f0f0f0f0f0f0f) << 4 | (x >> 4 & 0x0f0f0f0f0f0f0f0f);
            x = (x & 0x3333333333333333) << 2 | (x >> 2 & 0x3333333333333333);
            return ((x & 0x5555555555555555) << 1 | (x >> 1 & 0x5555555555555555)) >> (64 - width<T>);
        });
    if (name == "bfe")
        return lanewise([](T a, uint8_t from, uint8_t count) {
            const u32 end = std::min<u32>(from + count, width<T>), first = std::min<u32>(from, width<T> - 1);
            if (!count || (from >= width<T> && !std::is_signed_v<T>)) return T(0);
            return T(T((U)a << (width<T> - end)) >> (width<T> - end + first));
        });
    if (name == "bfi")
        return lanewise([](U a, U b, uint8_t from, uint8_t count) {
            const u64 field = from < 64 ? (count < 64 ? (1ull << count) - 1 : ~0ull) << from : 0;
            return U((b & ~field) | ((u64)a << (from & 63) & field));
        });
    more = {op.has("shiftamt")};
    if (name != "bfind") return nullptr;
    return lanewise([](T a, bool as_shift) {
        const U bits = U(a < 0 ? ~a : a);
        const u32 top = 63 - (u32)__builtin_clzll(bits | 1);
        return !bits ? ~0u : as_shift ? width<T> - 1 - top : top;
    });
}

template <class T> Handler integer_operation(const Opcode &op, std::vector<u64> &more) {
    using U = std::common_type_t<std::make_unsigned_t<T>, u32>;
    const std::string &name = op.name;
    if (!op.only("lo hi wide relu")) return bit_operation<T>(op, more);
    if (name == "add") return lanewise([](U a, U b) { return U(a + b); });
    if (name == "sub") return lanewise([](U a, U b) { return U(a - b); });
    if (name == "neg") return lanewise([](U a) { return U(-a); });
    if (name == "abs") return lanewise([](T a) { return U(a < 0 ? -(U)a : (U)a); });
    if (name == "sad")
        return lanewise([](T a, T b, U c) { return U(c + (a < b ? (U)b - (U)a : (U)a - (U)b)); });
    if (name == "div") return lanewise([](T a, T b) { return b ? T((Wide<T>)a / b) : T(-1); });
    if (name == "rem") return lanewise([](T a, T b) { return b ? T((Wide<T>)a % b) : T(-1); });
    if (name == "min" || name == "max") {
        more = {op.has("relu") ? 0 : to_bits(std::numeric_limits<T>::min())};
        return name == "min" ? lanewise([](T a, T b, T least) { return std::max(std::min(a, b), least); })
                             : lanewise([](T a, T b, T least) { return std::max(std::max(a, b), least); });
    }
    if (name != "mul" && name != "mad") return bit_operation<T>(op, more);
    if (op.has("wide")) return lanewise([](T a, T b, u64 c) { return u64((Wide<T>)a * b) + c; });
    if (op.has("hi")) return lanewise([](T a, T b, U c) { return U(U((Wide<T>)a * b >> width<T>) + c); });
    return lanewise([](U a, U b, U c) { return U(a * b + c); }); // a missing input is 0
}

// The relations under which it holds are bits: less, equal, greater and unordered.
Handler comparison(const Opcode &op, std::vector<u64> &more) {
    const int holds = std::max(op.which({"", "lt", "eq", "le", "gt", "ne", "ge", "num", "nan", "ltu", "equ",
                                         "leu", "gtu", "neu", "geu"}),
                               op.which({"", "lo", "", "ls", "hi", "", "hs"}));
    const int combines = op.which({"or", "and", "xor"});
    if (op.has("ftz")) return nullptr;
    if (combines < 0) more = {0};
    more.push_back((u64)holds);
    more.push_back(combines == 1 ? 0b1000 : combines == 2 ? 0b0110 : 0b1110);
    return for_number(op.type, [](auto type) {
        using T = decltype(type);
        return lanewise([](T a, T b, u64 c, u64 relations, u64 table) {
            const u64 relation = (a == b) + 2 * (a > b) + 3 * ((a != a) | (b != b));
            return table >> (2 * (c & 1) + (relations >> relation & 1)) & 1;
        });
    });
}

Handler conversion(const Opcode &op, std::vector<u64> &more) {
    const int rounding = op.which({"rni", "rzi", "rmi", "rpi"});
    const bool saturates = op.has("sat");
    if (!op.only("rn rz rm rp rni rzi rmi rpi sat")) return nullptr;
    more = {(u64)rounding, saturates};
    return for_number(op.type, [&](auto to) {
        return for_number(op.last_type, [&](auto from) {
            using T = decltype(to);
            using F = decltype(from);
            if constexpr (is_real<F> && is_real<T>)
                return lanewise([](F a, int how, bool within) {
                    const T b = T(how < 0 ? a : whole(a, how));
                    return !within ? tidy(b) : b > 0 ? std::min(b, T(1)) : T(0);
                });
            else if constexpr (is_real<F>)
                return lanewise([](F a, int how) { return clamped<T>(whole(a, how)); });
            else if (!saturates)
                return lanewise([](F a) { return (T)a; });
            else if constexpr (is_real<T>)
                return lanewise([](F a) { return T(a > 0); });
            else
                return lanewise([](F a) { return clamped<T>(a); });
        });
    });
}

// Two halves to a word.
template <class T> Handler packed_operation(const Opcode &op, std::vector<u64> &more) {
    more = {(u64)(op.name == "add" ? 0 : op.name == "min" ? 1 : 2), op.has("relu")};
    if (op.name != "add" && op.name != "min" && op.name != "max") return nullptr;
    return lanewise([](u32 a, u32 b, int which, bool relu) {
        const auto half = [=](T x, T y) {
            const T z = which == 0 ? T(x + y) : which == 1 ? std::min(x, y) : std::max(x, y);
            return (u32)(u16)(relu && z < 0 ? 0 : z);
        };
        return half(T(a), T(b)) | half(T(a >> 16), T(b >> 16)) << 16;
    });
}

int part_of(u32 word, int index, int bits, bool is_signed) {
    const u32 top = word << (32 - bits * (index + 1));
    return is_signed ? (int)top >> (32 - bits) : int(top >> (32 - bits));
}

Handler word_operation(const Opcode &op, std::vector<u64> &more) {
    const std::string &name = op.name;
    if (name == "prmt" && op.only(""))
        return lanewise([](u32 a, u32 b, u64 picks) {
            u64 result = 0;
            for (int i = 0; i < 4; i++) {
                const u64 pick = picks >> 4 * i, byte = ((u64)b << 32 | a) >> 8 * (pick & 7) & 255;
                result |= (pick & 8 ? (byte >> 7) * 255 : byte) << 8 * i;
            }
            return result;
        });
    if (name == "lop3" && op.only(""))
        return lanewise([](u32 a, u32 b, u32 c, u32 table) {
            u32 result = 0;
            for (int i = 0; i < 8; i++)
                result |= -(table >> i & 1) & (i & 4 ? a : ~a) & (i & 2 ? b : ~b) & (i & 1 ? c : ~c);
            return result;
        });
    if (name == "fns")
        return lanewise([](u32 bits, u32 base, int offset) {
            if (!offset) return base < 32 && bits >> base & 1 ? base : ~0u;
            for (u32 at = base, left = offset < 0 ? -(u32)offset : (u32)offset; at < 32;
                 offset < 0 ? at-- : at++)
                if (bits >> at & 1 && !--left) return at;
            return ~0u;
        });
    if (name == "vabsdiff4" && op.only("add")) {
        more = {op.last_type == "s32", op.has("add")};
        return lanewise([](u32 a, u32 b, u32 sum, bool is_signed, bool adds) {
            u32 bytes = 0;
            for (int i = 0; i < 4; i++) {
                const u32 apart = (u32)std::abs(part_of(a, i, 8, is_signed) - part_of(b, i, 8, is_signed));
                bytes |= apart << 8 * i, sum += apart;
            }
            return adds ? sum : bytes;
        });
    }
    if (name == "shf") {
        more = {op.has("l"), op.has("clamp")};
        return lanewise([](u32 low, u32 high, u32 count, bool left, bool clamps) {
            const u64 both = (u64)high << 32 | low, n = clamps ? std::min(count, 32u) : count & 31;
            return u32(left ? both << n >> 32 : both >> n);
        });
    }
    if (name == "mul24" || name == "mad24") {
        if (name == "mul24") more = {0};
        more.insert(more.end(), {op.type == "s32", op.has("hi") ? 16u : 0u});
        if (op.has("sat")) return nullptr;
        return lanewise([](u32 a, u32 b, u32 c, bool is_signed, int shift) {
            return c + u32((int64_t)part_of(a, 0, 24, is_signed) * part_of(b, 0, 24, is_signed) >> shift);
        });
    }
    more = {u64((op.type == "s32") | (op.last_type == "s32") << 1), name == "dp4a" ? 0u
                                                                    : op.has("lo") ? 1u
                                                                                   : 2u};
    if (name != "dp4a" && name != "dp2a") return nullptr;
    return lanewise([](u32 a, u32 b, u32 sum, int signs, int half) {
        for (int i = 0; i < (half ? 2 : 4); i++)
            sum += u32(part_of(a, i, half ? 16 : 8, signs & 1) * part_of(b, i + (half & 2), 8, signs & 2));
        return sum;
    });
}

void pack(Warp &warp, Instruction &at, Mask mask) {
    Lanes result = {};
    for (int i = 0; i < 4 && i * at.mode < 64; i++) {
        const uint64_t *part = warp.in(at.in[i]);
        EACH_LANE (lane) result.of[lane] |= (part[lane] & ((1ull << at.mode) - 1)) << i * at.mode;
    }
    warp.write(at.out[0], result, mask);
}

void unpack(Warp &warp, Instruction &at, Mask mask) {
    Lanes rest;
    memcpy(rest.of, warp.in(at.in[0]), sizeof rest);
    for (int i = 0; i < 4 && at.out[i] != NONE; i++) {
        warp.write(at.out[i], rest, mask);
        EACH_LANE (lane) rest.of[lane] >>= at.mode;
    }
}

Handler move(const Opcode &op, Instruction &made) {
    const auto &operands = made.statement->operands;
    const int parts = (int)std::max(operands[0].items.size(), operands[1].items.size());
    if (op.type == "b128") return nullptr;
    if (parts < 2) return lanewise([](u64 a) { return a; });
    made.mode = atoi(&op.type[1]) / parts;
    return operands[0].items.empty() ? pack : unpack;
}

Handler operation(const Opcode &op, Instruction &made, std::vector<u64> &more) {
    const std::string &name = op.name;
    if (name == "mov") return move(op, made);
    if (name == "selp") return lanewise([](u64 a, u64 b, u64 c) { return c & 1 ? a : b; });
    if (made.out[1] != NONE) return nullptr;
    if (name == "setp") return comparison(op, more);
    if (name == "cvt") return conversion(op, more);
    if (name == "cvta") { // only shared memory has addresses of its own
        more = {!op.has("shared") ? 0 : op.has("to") ? -start_of(SHARED_REGION) : start_of(SHARED_REGION)};
        return lanewise([](u64 a, u64 b) { return a + b; });
    }
    if (op.type == "pred") return bit_operation<u64>(op, more);
    if (op.type == "s16x2") return packed_operation<int16_t>(op, more);
    if (op.type == "u16x2") return packed_operation<u16>(op, more);
    if (op.type[0] == 'f')
        return for_real(op.type, [&](auto t) { return real_operation<decltype(t)>(op, more); });
    if (const Handler found = word_operation(op, more)) return found;
    more.clear();
    return for_integer(op.type, [&](auto t) { return integer_operation<decltype(t)>(op, more); });
}

} // namespace

bool decode_arithmetic(const Opcode &op, Instruction &made, std::vector<uint64_t> &more_inputs) {
    made.run = operation(op, made, more_inputs);
    const int rounding = op.which({"rz", "rm", "rp"});
    if (!made.run || rounding < 0) return made.run;
    made.mode = std::array{FE_TOWARDZERO, FE_DOWNWARD, FE_UPWARD}[rounding];
    made.inner = made.run;
    made.run = [](Warp &warp, Instruction &at, Mask mask) {
        fesetround(at.mode);
        at.inner(warp, at, mask);
        fesetround(FE_TONEAREST);
    };
    return true;
}

} // namespace warpsim
