#pragma once

#include "formula/ops.hpp"

#include <array>
#include <cstddef>
#include <optional>
#include <unordered_map>
#include <vector>

namespace descent {

using NodeId = int;
inline constexpr NodeId noNode = -1;

struct Node {
  Op op = Op::Literal;
  std::array<NodeId, 3> operands{noNode, noNode, noNode};
  double value = 0; ///< A literal's value, or an input's number.

  int degree = 0;            ///< As a polynomial in the variables: 0, 1, 2, or 3 for anything else.
  bool sumOfSquares = false; ///< Built from squares and fixed weights.
  bool exponential = false;  ///< Positive, and built from exp, so that its logarithm simplifies.
};

class Graph;

/// A node of a graph, with arithmetic that adds to that graph.
struct Term {
  Graph* graph = nullptr;
  NodeId id = noNode;

  [[nodiscard]] Node node() const;
  [[nodiscard]] Op op() const { return node().op; }
  [[nodiscard]] Term operand(std::size_t index) const { return {graph, node().operands.at(index)}; }
  [[nodiscard]] std::optional<double> literal() const;
  [[nodiscard]] Term number(double value) const;
  explicit operator bool() const { return id != noNode; }
  bool operator==(const Term&) const = default;
};

/// Expressions with every repeated part stored once. Operands always come before their users.
/// Simplifications are exact in floating point, so a formula rounds as it was written.
class Graph {
public:
  /// Inputs below `variableCount` are the variables; the others are constants or data.
  explicit Graph(int variableCount) : variableCount_(variableCount) {}
  Graph(const Graph&) = delete;
  Graph& operator=(const Graph&) = delete;

  Term input(int index);
  Term literal(double value);
  Term make(Op op, Term a, Term b = {}, Term c = {});

  [[nodiscard]] const Node& operator[](NodeId id) const { return nodes_[static_cast<std::size_t>(id)]; }
  [[nodiscard]] int size() const { return static_cast<int>(nodes_.size()); }
  [[nodiscard]] int variableCount() const { return variableCount_; }

private:
  struct Identity {
    std::size_t operator()(const Node& node) const;
    bool operator()(const Node& left, const Node& right) const;
  };

  Term store(Node node);
  [[nodiscard]] int degreeOf(const Node& node) const;
  [[nodiscard]] bool isSumOfSquares(const Node& node) const;
  [[nodiscard]] bool isExponential(const Node& node) const;

  int variableCount_;
  std::vector<Node> nodes_;
  std::unordered_map<Node, NodeId, Identity, Identity> known_;
};

inline Term make(Op op, Term a, Term b = {}, Term c = {}) { return a.graph->make(op, a, b, c); }

inline Term operator-(Term a) { return make(Op::Neg, a); }
inline Term operator+(Term a, Term b) { return make(Op::Add, a, b); }
inline Term operator-(Term a, Term b) { return make(Op::Sub, a, b); }
inline Term operator*(Term a, Term b) { return make(Op::Mul, a, b); }
inline Term operator/(Term a, Term b) { return make(Op::Div, a, b); }
inline Term operator+(double a, Term b) { return b.number(a) + b; }
inline Term operator-(double a, Term b) { return b.number(a) - b; }
inline Term operator-(Term a, double b) { return a - a.number(b); }
inline Term operator*(double a, Term b) { return b.number(a) * b; }
inline Term operator/(double a, Term b) { return b.number(a) / b; }

} // namespace descent
