#pragma once

#include "warpgauge/reference/checker.hpp"

namespace warpgauge::reference {

/// A variant's error may be this many times the reference's own.
inline constexpr double error_multiple = 16;

/// The tolerance for one floating-point output, from the error that the reference itself makes.
/// `working` is what it computes in the working precision, stored in the output's type. `precise`
/// is what it computes in double, stored in any floating-point type. `Checker::elements_of` makes
/// each from a plain array.
///
/// With m the mean of |precise|, the reference's error e is the largest of
/// |working - precise| / (|precise| + m), less the one step that storing the result can cost. It is
/// multiplied by `error_scale`, and is at least one rounding: 2^-53 for a double output, and 2^-24
/// for any other. An element may then be off by `error_multiple` e (|precise| + m) plus two steps
/// of its type. Elements that are not finite have no say. Fillers stay out of m: they are the
/// elements from 2^15 up, if each is at least 2^10 times the largest of the others.
Tolerance derive_tolerance(const Checker::Elements& working, const Checker::Elements& precise,
                           double error_scale = 1);

}  // namespace warpgauge::reference
