// What netlib's testers do not ask of libblas.so.3. CMakeLists.txt gives each suite its environment.
#include <dlfcn.h>
#include <gmock/gmock.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <cfenv>
#include <cmath>
#include <complex>
#include <thread>
#include <vector>

#include "classic.h"

namespace {

using testing::HasSubstr;

constexpr double untouched = -77;

// Small integers, with a row of padding.
struct Matrix {
    int rows, cols, ld;
    std::vector<double> values;

    Matrix(int rows, int cols, int seed)
        : rows(rows), cols(cols), ld(rows + 1), values(size_t{1} * ld * cols, untouched) {
        for (int j = 0; j < cols; ++j) {
            for (int i = 0; i < rows; ++i) at(i, j) = (i * 7 + j * 3 + i * j + seed) % 5 - 2;
        }
    }
    double& at(int i, int j) { return values[i + size_t{1} * j * ld]; }
    double* data() { return values.data(); }
};

bool is_in_triangle(int uplo, int i, int j) { return uplo == CblasUpper ? i <= j : i >= j; }

// C = A B^T + beta C on a triangle, or on all of C for an `uplo` of 0.
Matrix product(Matrix a, Matrix b, double beta, Matrix c, int uplo = 0) {
    for (int j = 0; j < c.cols; ++j) {
        for (int i = 0; i < c.rows; ++i) {
            if (uplo != 0 && !is_in_triangle(uplo, i, j)) continue;
            double sum = beta == 0 ? 0 : beta * c.at(i, j);
            for (int l = 0; l < a.cols; ++l) sum += a.at(i, l) * b.at(j, l);
            c.at(i, j) = sum;
        }
    }
    return c;
}

bool multiplies_rightly(int m, int n, int k, double beta = 2) {
    Matrix a(m, k, 1), b(n, k, 2), c(m, n, 3);
    const Matrix expected = product(a, b, beta, c);
    if (beta == 0) c.at(m / 2, n / 2) = NAN;
    cblas_dgemm(CblasColMajor, CblasNoTrans, CblasTrans, m, n, k, 1, a.data(), a.ld, b.data(), b.ld, beta, c.data(),
                c.ld);
    return c.values == expected.values;
}

template <class Body>
std::string stderr_of(Body body) {
    testing::internal::CaptureStderr();
    body();
    return testing::internal::GetCapturedStderr();
}

template <class Body>
bool holds_in_child(Body body) {
    const pid_t child = fork();
    if (child == 0) {
        alarm(60);  // a lock that the child inherited would hang it
        _exit(body() ? 0 : 1);
    }
    int status = -1;
    waitpid(child, &status, 0);
    return status == 0;
}

TEST(errors, are_reported_in_netlibs_words_and_change_nothing) {
    const int two = 2, one = 1;
    double values[] = {1, 2, 3, 4}, y[] = {5, 6};
    EXPECT_EQ(stderr_of([&] { dgemv_("n", &two, &two, values, values, &one, values, &one, values, y, &one); }),
              " ** On entry to DGEMV parameter number  6 had an illegal value\n");
    EXPECT_EQ(stderr_of([&] { cblas_dgemv(CblasRowMajor, CblasNoTrans, -1, 2, 1, values, 2, values, 1, 0, y, 1); }),
              "Parameter 3 to routine cblas_dgemv was incorrect\n");
    EXPECT_EQ(stderr_of([&] { cblas_dgemv(CblasRowMajor, CblasNoTrans, 2, 2, 1, values, 2, nullptr, 1, 0, y, 1); }),
              "Parameter 8 to routine cblas_dgemv was incorrect\n");
    EXPECT_EQ(stderr_of([&] { cblas_daxpy(2, 1, nullptr, 1, y, 1); }),
              "Parameter 3 to routine cblas_daxpy was incorrect\n");
    EXPECT_THAT(y, testing::ElementsAre(5, 6));
}

// Short vectors have loops of their own, so each rule is tried on both sides of those limits.
TEST(level1, follows_netlib_at_every_length) {
    for (const int n : {4, 256, 289, 10000}) {
        std::vector<double> x(2 * n, 3), y(n, 1);
        const double root = std::sqrt(n);
        for (const int increment : {2, -2, 0}) EXPECT_EQ(cblas_dnrm2(n, x.data(), increment), 3 * root);
        for (const double scale : {0x1p1000, 0x1p-1060}) {
            EXPECT_EQ(cblas_dnrm2(n, std::vector(n, scale).data(), 1), scale * root);
        }
        EXPECT_EQ(cblas_idamax(n, x.data(), 1), 0U);
        x[1] = NAN, x[2] = -4, x[3] = 4;
        EXPECT_EQ(cblas_idamax(n, x.data(), 1), 2U);
        EXPECT_EQ(cblas_idamax(n, x.data() + 1, 1), 0U);
        cblas_daxpy(n, 0, x.data(), 1, y.data(), 1);
        EXPECT_EQ(y[1], 1);
        cblas_dscal(n, 0, x.data(), 1);
        EXPECT_TRUE(std::isnan(x[1]));
    }
    const float large[] = {0x1p24F, 1, 1}, ones[] = {1, 1, 1};
    EXPECT_EQ(cblas_sdsdot(3, -0x1p24F, large, 1, ones, 1), 2);
}

template <class... Arguments>
void call_fortran(const std::string& name, Arguments*... arguments) {
    reinterpret_cast<void (*)(Arguments*...)>(dlsym(RTLD_DEFAULT, (name + "_").c_str()))(arguments...);
}

// On integers that make every result exact.
template <class T>
void check_vectors(char letter, int n) {
    using R = decltype(std::abs(T{}));
    constexpr bool is_complex = !std::is_same_v<T, R>;
    SCOPED_TRACE(testing::Message() << letter << " of length " << n);
    const std::string own(1, letter), real = sizeof(R) == 4 ? "s" : "d";
    const auto call = [&](const std::string& name, auto*... arguments) { call_fortran(name, &n, arguments...); };
    const auto number = [](int re, [[maybe_unused]] int im) {
        if constexpr (is_complex)
            return T(re, im);
        else
            return T(re);
    };
    std::vector<T> x(n + 1, untouched), y = x;
    for (int i = 0; i < n; ++i) x[i] = number(i * 7 % 5 - 2, i % 3), y[i] = number(i % 4, 1 - i % 5);
    x[n * 2 / 3] = x[n - 1] = number(-9, 1);
    int one = 1, largest = 0;
    T dot{}, expected_dot{}, alpha = number(2, -1);
    R sum{}, expected_sum{}, cosine = 2, sine = 3;
    std::vector<T> new_x = x, new_y = y;
    for (int i = 0; i < n; ++i) {
        expected_dot += number(std::real(x[i]), -std::imag(x[i])) * y[i];
        expected_sum += std::abs(std::real(x[i])) + std::abs(std::imag(x[i]));
        const T added = y[i] + alpha * x[i], scaled = alpha * x[i];
        new_y[i] = cosine * scaled + sine * added, new_x[i] = cosine * added - sine * scaled;
    }
    call(own + (is_complex ? "dotcsub" : "dotsub"), x.data(), &one, y.data(), &one, &dot);
    call((is_complex ? real + own : own) + "asumsub", x.data(), &one, &sum);
    call("i" + own + "amaxsub", x.data(), &one, &largest);
    EXPECT_EQ(dot, expected_dot);
    EXPECT_EQ(sum, expected_sum);
    EXPECT_EQ(largest, n * 2 / 3 + 1);
    call(own + "axpy", &alpha, x.data(), &one, y.data(), &one);
    call(own + "scal", &alpha, x.data(), &one);
    call((is_complex ? own + real : own) + "rot", x.data(), &one, y.data(), &one, &cosine, &sine);
    call(own + "swap", x.data(), &one, y.data(), &one);
    EXPECT_TRUE(x == new_x && y == new_y);
    call(own + "copy", x.data(), &one, y.data(), &one);
    EXPECT_TRUE(y == new_x);
}

TEST(level1, is_exact_in_every_precision_and_loop) {
    for (const int n : {1, 11, 12, 23, 24, 65, 97, 257, 2048, 2049, 4097, 8192, 8193}) {
        check_vectors<float>('s', n);
        check_vectors<double>('d', n);
        check_vectors<std::complex<float>>('c', n);
        check_vectors<std::complex<double>>('z', n);
    }
}

TEST(level1, rounds_an_element_alike_at_every_length) {
    using Complex = std::complex<double>;
    Complex alpha(1 / 3.0, -1 / 7.0);
    int one = 1;
    const auto first_results = [&](int n) {
        std::vector<Complex> x(n), y(n, {0.7, -0.9});
        for (int i = 0; i < n; ++i) x[i] = {1.0 / (i + 3), 1.0 / (i + 11)};
        call_fortran("zscal", &n, &alpha, x.data(), &one);
        call_fortran("zaxpy", &n, &alpha, x.data(), &one, y.data(), &one);
        x.resize(8), y.resize(8);
        return std::pair(x, y);
    };
    for (const int n : {13, 100, 3000, 300000}) EXPECT_EQ(first_results(n), first_results(8)) << n;
}

// NumPy warns of these, and gfortran's -ffpe-trap ends the program.
TEST(floating_point, ordinary_calls_raise_no_exception) {
    for (const int n : {1, 3, 17, 70, 301}) {
        Matrix a(n, n, 1), b(n, n, 2), c(n, n, 3);
        for (int i = 0; i < n; ++i) a.at(i, i) = 4 * n;
        std::feclearexcept(FE_ALL_EXCEPT);
        cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasTrans, n, n, n, 1, a.data(), a.ld, b.data(), b.ld, 0, c.data(),
                    c.ld);
        cblas_dsyrk(CblasColMajor, CblasUpper, CblasTrans, n, n, 1, a.data(), a.ld, 1, c.data(), c.ld);
        cblas_dtrsm(CblasColMajor, CblasLeft, CblasLower, CblasNoTrans, CblasNonUnit, n, n, 1, a.data(), a.ld, c.data(),
                    c.ld);
        cblas_dgemv(CblasColMajor, CblasTrans, n, n, 1, a.data(), a.ld, b.data(), 1, 0, c.data(), 1);
        cblas_ddot(n, a.data(), 1, b.data(), 1);
        cblas_dnrm2(n, a.data(), 1);
        cblas_idamax(n, a.data(), 1);
        EXPECT_EQ(std::fetestexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW), 0) << n;
    }
}

TEST(threads, compute_side_by_side_and_a_fork_among_them_works) {
    std::atomic<bool> stop = false;
    std::atomic<int> wrong = 0;
    std::vector<std::thread> threads(3);
    for (std::thread& thread : threads) {
        thread = std::thread([&] {
            // A new thread for each call, so that handles are made and kernels chosen all the time.
            for (int i = 0; !stop; ++i)
                std::thread([&] { wrong += !multiplies_rightly(1 + i % 9, 1 + i % 7, 3); }).join();
        });
    }
    for (int i = 0; i < 50 && !HasFailure(); ++i)
        EXPECT_TRUE(holds_in_child([] { return multiplies_rightly(40, 50, 60); }));
    stop = true;
    for (std::thread& thread : threads) thread.join();
    EXPECT_EQ(wrong, 0);
}

// Orders above 256 cross the panels in which a triangle travels to the GPU.
TEST(level3, writes_its_output_and_nothing_else) {
    const std::string warnings = stderr_of([] {
        EXPECT_TRUE(multiplies_rightly(33, 21, 5));
        EXPECT_TRUE(multiplies_rightly(67, 40, 9, 0));
        for (const int uplo : {CblasUpper, CblasLower}) {
            const int n = 261, k = 3;
            Matrix a(n, k, 1), b(n, k, 2), c(n, n, 3);
            Matrix expected = product(a, a, 0, c, uplo);
            cblas_dsyrk(CblasColMajor, uplo, CblasNoTrans, n, k, 1, a.data(), a.ld, 0, c.data(), c.ld);
            EXPECT_TRUE(c.values == expected.values);

            expected = product(a, b, 3, c, uplo);
            cblas_dgemmtr(CblasColMajor, uplo, CblasNoTrans, CblasTrans, n, k, 1, a.data(), a.ld, b.data(), b.ld, 3,
                          c.data(), c.ld);
            EXPECT_TRUE(c.values == expected.values);

            // Read by rows, the same memory holds the transposes: C^T = B A^T on the other triangle.
            expected = product(a, b, 1, c, uplo);
            cblas_dgemmtr(CblasRowMajor, CblasUpper + CblasLower - uplo, CblasTrans, CblasNoTrans, n, k, 1, b.data(),
                          b.ld, a.data(), a.ld, 1, c.data(), c.ld);
            EXPECT_TRUE(c.values == expected.values);
        }
    });
    EXPECT_EQ(warnings, "");
}

TEST(level3, reads_one_triangle) {
    for (const int uplo : {CblasUpper, CblasLower}) {
        const int m = 3, n = 261;
        Matrix a(n, n, 1), unit = a, b(m, n, 2);
        for (int j = 0; j < n; ++j) {
            for (int i = 0; i < n; ++i) {
                if (i == j || !is_in_triangle(uplo, i, j)) a.at(i, j) = NAN, unit.at(i, j) = i == j;
            }
        }
        const Matrix original = b, expected = product(b, unit, 0, b);
        cblas_dtrmm(CblasColMajor, CblasRight, uplo, CblasTrans, CblasUnit, m, n, 1, a.data(), a.ld, b.data(), b.ld);
        EXPECT_TRUE(b.values == expected.values);
        cblas_dtrsm(CblasColMajor, CblasRight, uplo, CblasTrans, CblasUnit, m, n, 1, a.data(), a.ld, b.data(), b.ld);
        EXPECT_TRUE(b.values == original.values);
    }
}

// What ANYBLAS_OFFLOAD=explain says of a product of ones.
std::string way_of(int m, int n, int k) {
    const std::vector<float> a(size_t{1} * m * k, 1), b(size_t{1} * k * n, 1);
    std::vector<float> c(size_t{1} * m * n);
    const std::string text = stderr_of([&] {
        cblas_sgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, m, n, k, 1, a.data(), m, b.data(), k, 0, c.data(), m);
    });
    return c == std::vector<float>(c.size(), k) ? text : "a wrong result";
}

TEST(offload, takes_the_gpu_only_where_it_pays) {
    EXPECT_EQ(way_of(64, 64, 64), "");
    EXPECT_THAT(way_of(4000, 4000, 8), HasSubstr("sgemm 4000 x 4000 x 8 ran on the host"));
    EXPECT_THAT(way_of(640, 640, 640), HasSubstr("sgemm 640 x 640 x 640 ran on the GPU"));
    EXPECT_TRUE(holds_in_child([] { return way_of(640, 640, 640).find("ran on the host") != std::string::npos; }));
}

TEST(broken_gpu, is_reported_once_and_the_host_takes_over) {
    EXPECT_THAT(stderr_of([] { EXPECT_TRUE(multiplies_rightly(33, 21, 5)); }), HasSubstr("the host"));
    EXPECT_EQ(stderr_of([] { EXPECT_TRUE(multiplies_rightly(33, 21, 5)); }), "");
}

}  // namespace
