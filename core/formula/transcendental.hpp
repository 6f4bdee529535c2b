#pragma once

/// Transcendental functions of up to `machineWidth` lanes, in whole strides, with the bits that one lane gets. Each
/// goes in a few short passes, since a processor cannot overlap the lanes of one long one. A result may be written
/// over an argument.
namespace descent {

/// A gradient needs both, and they share nearly all their work.
void findWaves(const double* angles, int count, double* sines, double* cosines);
void findExponentials(const double* x, int count, double* results);
void findDecays(const double* a, int count, double* results);
void findLogarithms(const double* x, int count, double* results);
/// ln(eᵃ + eᵇ), where c is exp(−|a − b|).
void findLogsOfSums(const double* a, const double* b, const double* c, int count, double* results);

} // namespace descent
