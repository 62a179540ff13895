#include "core/stats/fourier.h"

#include <fftw3.h>

#include <algorithm>
#include <memory>
#include <mutex>
#include <new>

namespace faultline::stats {
namespace {

/// FFTW's plans for one length, with arrays that are aligned as the plans need.
class Transform {
public:
    explicit Transform(std::size_t length)
        : length_(length), real_(fftw_alloc_real(length), fftw_free),
          complex_(fftw_alloc_complex((length / 2) + 1), fftw_free) {
        if (!real_ || !complex_) {
            throw std::bad_alloc();
        }
        // FFTW_MEASURE would choose plans by timing, so the last bits of a result would vary.
        const std::scoped_lock lock(planning());
        forward_ = fftw_plan_dft_r2c_1d(static_cast<int>(length), real_.get(), complex_.get(), FFTW_ESTIMATE);
        backward_ =
            fftw_plan_dft_c2r_1d(static_cast<int>(length), complex_.get(), real_.get(), FFTW_ESTIMATE);
    }
    Transform(const Transform&) = delete;
    Transform& operator=(const Transform&) = delete;
    ~Transform() {
        const std::scoped_lock lock(planning());
        fftw_destroy_plan(forward_);
        fftw_destroy_plan(backward_);
    }

    /// This thread's transform, which is reused until another length is asked for.
    static Transform& ofLength(std::size_t length) {
        thread_local std::unique_ptr<Transform> last;
        if (!last || last->length_ != length) {
            last = std::make_unique<Transform>(length);
        }
        return *last;
    }

    Spectrum forward(std::span<const double> values) {
        std::fill(std::ranges::copy(values, real_.get()).out, real_.get() + length_, 0.0);
        fftw_execute(forward_);
        return {spectrum(), spectrum() + (length_ / 2) + 1};
    }

    std::vector<double> backward(const Spectrum& given) {
        std::ranges::copy(given, spectrum());
        fftw_execute(backward_);
        std::vector<double> values(real_.get(), real_.get() + length_);
        for (double& value : values) {
            value /= static_cast<double>(length_);
        }
        return values;
    }

private:
    /// Only one thread at a time may make or destroy plans.
    static std::mutex& planning() {
        static std::mutex mutex;
        return mutex;
    }
    std::complex<double>* spectrum() { return reinterpret_cast<std::complex<double>*>(complex_.get()); }

    std::size_t length_;
    std::unique_ptr<double, decltype(&fftw_free)> real_;
    std::unique_ptr<fftw_complex, decltype(&fftw_free)> complex_;
    fftw_plan forward_ = nullptr;
    fftw_plan backward_ = nullptr;
};

} // namespace

std::size_t quickLength(std::size_t wanted) {
    std::size_t best = SIZE_MAX;
    for (std::size_t length : {2, 6, 10, 18, 30}) {
        while (length < wanted) {
            length *= 2;
        }
        best = std::min(best, length);
    }
    return best;
}

Spectrum spectrumOf(std::span<const double> values, std::size_t length) {
    return Transform::ofLength(length).forward(values);
}

void ShiftedProducts::add(const Spectrum& x, const Spectrum& y) {
    sum_.resize(x.size());
    for (std::size_t at = 0; at < x.size(); ++at) {
        // conj(x) * y, without the care for infinities that makes std::complex's product slow.
        sum_[at] += std::complex((x[at].real() * y[at].real()) + (x[at].imag() * y[at].imag()),
                                 (x[at].real() * y[at].imag()) - (x[at].imag() * y[at].real()));
    }
}

void ShiftedProducts::addMirrored(const Spectrum& x, const Spectrum& y) {
    sum_.resize(x.size());
    for (std::size_t at = 0; at < x.size(); ++at) {
        sum_[at] += std::complex((x[at].real() * y[at].real()) - (x[at].imag() * y[at].imag()),
                                 (x[at].real() * y[at].imag()) + (x[at].imag() * y[at].real()));
    }
}

std::vector<double> ShiftedProducts::sums() const {
    return sum_.empty() ? std::vector<double>() : Transform::ofLength(2 * (sum_.size() - 1)).backward(sum_);
}

} // namespace faultline::stats
