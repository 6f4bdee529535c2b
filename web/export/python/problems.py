import numpy as np


class Spectral:
    """A bowl with these curvatures. If turned, rounds of 45-degree turns mix every coordinate with every other."""

    def __init__(self, curvatures, turned):
        n = len(curvatures)
        axes = np.eye(n)
        for stride in 2 ** np.arange((n - 1).bit_length() if turned else 0):
            i = np.array([each for each in range(n - stride) if not each & stride])
            axes[i], axes[i + stride] = (axes[i] + axes[i + stride]) * 0.5**0.5, (axes[i + stride] - axes[i]) * 0.5**0.5
        self.Q = axes.T @ (np.asarray(curvatures, float)[:, None] * axes)

    def loss(self, theta):
        return 0.5 * theta @ self.Q @ theta

    def grad(self, theta):
        return self.Q @ theta

    def hessian(self, _theta):
        return self.Q


class Network:
    """A multilayer perceptron. Its parameters go layer by layer, weights and then biases, as in PyTorch."""

    def __init__(self, columns, hidden, activation, loss, reduction, weight=1):
        self.columns, self.count = np.asarray(columns, float), len(columns[0])
        self.shape = hidden, activation, loss, reduction
        self.share = weight / (self.count if reduction == "mean" else 1)

    def on(self, rows, weight):
        return Network(self.columns[:, rows], *self.shape, weight)

    def forward(self, theta):
        """Each layer's weights, and the values that go into each and come out of the last."""
        hidden, activation, _, _ = self.shape
        weights, values = [], [self.columns[:-1]]
        for layer, units in enumerate([*hidden, 1]):
            size = units * len(values[-1])
            weights.append(theta[:size].reshape(units, -1))
            z = weights[-1] @ values[-1] + theta[size : size + units, None]
            theta = theta[size + units :]
            activated = {"tanh": np.tanh(z), "relu": z * (z.real > 0), "sigmoid": (1 + np.tanh(z / 2)) / 2}[activation]
            values.append(activated if layer < len(hidden) else z)
        return weights, values

    def loss(self, theta):
        p, y, kind = self.forward(theta)[1][-1], self.columns[-1], self.shape[2]
        each = (
            np.logaddexp(0, (1 - 2 * y) * p) if kind == "logistic" else (p - y) ** 2 / (1 if kind == "squared" else 2)
        )
        return self.share * each.sum()

    def grad(self, theta):
        _, activation, kind, _ = self.shape
        weights, values = self.forward(theta)
        p, y, parts = values.pop(), self.columns[-1], []
        miss = (1 + np.tanh(p / 2)) / 2 - y if kind == "logistic" else (p - y) * (2 if kind == "squared" else 1)
        pull = self.share * miss
        for W, a in zip(reversed(weights), reversed(values), strict=True):
            parts = [(pull @ a.T).ravel(), pull.sum(axis=1), *parts]
            pull = W.T @ pull * {"tanh": 1 - a**2, "relu": a.real > 0, "sigmoid": a * (1 - a)}[activation]
        return np.concatenate(parts)

    def hessian(self, theta):
        """An imaginary step gives a derivative with no cancellation."""
        return np.array([self.grad(theta + 1e-30j * unit).imag * 1e30 for unit in np.eye(len(theta))])
