// rotg and rotmg for one entry, on a GPU or on the host.
#pragma once

#include "args/level1_arithmetic.hpp"

namespace anyblas {

// b becomes the one number from which c and s can be rebuilt.
template <class R>
void find_rotation(R& a, R& b, R& c, R& s) {
    if (b == 0) {
        c = 1;
        s = b = 0;
    } else if (a == 0) {
        a = b;
        c = 0;
        s = b = 1;
    } else {
        const bool a_is_larger = absolute(a) > absolute(b);
        const R larger = a_is_larger ? a : b, x = a / larger, y = b / larger, length = refined_sqrt(x * x + y * y);
        a = larger * length;
        c = x / length;
        s = y / length;
        b = a_is_larger ? s : c != 0 ? 1 / c : 1;
    }
}

// value = scale * length * direction, where no factor overflows or underflows. The value is not 0.
template <class R>
struct Polar {
    R scale, length;
    Complex<R> direction;

    explicit Polar(Complex<R> value) : scale(max(absolute(value.re), absolute(value.im))) {
        const R re = value.re / scale, im = value.im / scale;
        length = refined_sqrt(re * re + im * im);
        direction = {re / length, im / length};
    }
};

template <class R>
void find_rotation(Complex<R>& a, const Complex<R>& b, R& c, Complex<R>& s) {
    constexpr Complex<R> zero{0, 0};
    if (b == zero) {
        c = 1;
        s = zero;
    } else if (a == zero) {
        a = b;
        c = 0;
        s = {1, 0};
    } else {
        const Polar<R> first(a), second(b);
        const R scale = max(first.scale, second.scale);
        const R x = first.scale / scale * first.length, y = second.scale / scale * second.length;
        const R length = refined_sqrt(x * x + y * y);
        a = times_real(scale, times_real(length, first.direction));
        c = x / length;
        s = times_real(y / length, first.direction * conjugate_if(true, second.direction));
    }
}

// Brings a weight between 2^-24 and 2^24, and returns the factor for its row of H.
template <class R>
R rescale_weight(R& weight) {
    constexpr R step = 4096, limit = step * step;
    R factor = 1;
    for (; absolute(weight) >= limit && absolute(weight) < infinity<R>(); weight /= limit) factor *= step;
    for (; absolute(weight) <= 1 / limit && weight != 0; weight *= limit) factor /= step;
    return factor;
}

// Writes the flag, and those elements of H that the flag does not imply.
template <class R>
void find_modified_rotation(R& d1, R& d2, R& x1, R y1, R* rotm) {
    const R p1 = d1 * x1, p2 = d2 * y1, q1 = p1 * x1, q2 = p2 * y1;
    if (!(d1 < 0) && p2 == 0) {
        rotm[0] = -2;
        return;
    }
    const bool keeps_order = absolute(q1) > absolute(q2);
    const R h11 = keeps_order ? 1 : p1 / p2, h12 = keeps_order ? p2 / p1 : 1;
    const R h21 = keeps_order ? -y1 / x1 : -1, h22 = keeps_order ? 1 : x1 / y1;
    const R determinant = h11 * h22 - h12 * h21;
    if (d1 < 0 || (keeps_order ? !(determinant > 0) : q2 < 0)) {  // there is no such rotation
        rotm[0] = -1;
        rotm[1] = rotm[2] = rotm[3] = rotm[4] = d1 = d2 = x1 = 0;
        return;
    }

    R first = (keeps_order ? d1 : d2) / determinant, second = (keeps_order ? d2 : d1) / determinant;
    const R top = rescale_weight(first), bottom = rescale_weight(second);
    d1 = first;
    d2 = second;
    x1 = (keeps_order ? x1 : y1) * determinant * top;
    const bool is_full = top != 1 || bottom != 1;
    rotm[0] = is_full ? -1 : keeps_order ? 0 : 1;
    if (is_full || !keeps_order) {
        rotm[1] = h11 * top;
        rotm[4] = h22 * bottom;
    }
    if (is_full || keeps_order) {
        rotm[2] = h21 * bottom;
        rotm[3] = h12 * top;
    }
}

template <class T>
void find_entry_rotation(const RotationArgs& args, i64 entry) {
    T &a = *args.a.entry<T>(entry), &b = *args.b.entry<T>(entry), &s = *args.s.entry<T>(entry);
    Real<T>& c = *args.c.entry<Real<T>>(entry);
    if (!args.rotm.base) return find_rotation(a, b, c, s);
    if constexpr (!is_complex_v<T>) find_modified_rotation(a, b, c, s, args.rotm.entry<T>(entry));
}

}  // namespace anyblas
