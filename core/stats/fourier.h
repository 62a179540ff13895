#pragma once

#include <complex>
#include <span>
#include <vector>

// Sums of products of two series at every shift of one against the other, by FFTW.
namespace faultline::stats {

using Spectrum = std::vector<std::complex<double>>;

/// The smallest length of at least `wanted` that FFTW transforms quickly.
std::size_t quickLength(std::size_t wanted);

/// The Fourier transform of `values`, padded with zeros to a `length` from quickLength().
Spectrum spectrumOf(std::span<const double> values, std::size_t length);

/// Σ x[t] · y[t + shift], over any number of pairs of series.
class ShiftedProducts {
public:
    void add(const Spectrum& x, const Spectrum& y);
    /// Adds Σ x[t] · y[shift - t], in which y runs backwards.
    void addMirrored(const Spectrum& x, const Spectrum& y);
    /// The sums by shift, with negative shifts counted back from the end. Empty if nothing was added.
    std::vector<double> sums() const;

private:
    Spectrum sum_;
};

} // namespace faultline::stats
