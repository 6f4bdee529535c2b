#pragma once

#include "formula/graph.hpp"

/// Builders that recognise the logistic function, softplus and log-sum-exp however they are written
/// out, and replace them with forms that cannot overflow.
namespace descent::stable {

Term sigmoid(Term u);
Term tanh(Term u);
Term softplus(Term u);
Term log(Term a);
Term divide(Term numerator, Term denominator);
Term subtract(Term a, Term b);

} // namespace descent::stable
