"""The methods whose rule is more than a list of assignments, or is so under a line search. Each is named for its key."""

import numpy as np
from searches import LineSearch


def follow(J, theta, s, lr, well_scaled=False):
    """Moves along s, by lr or as far as a line search chooses."""
    return theta + (lr.along(J, theta, s, well_scaled) if isinstance(lr, LineSearch) else lr) * s


class SearchedGdMethod:
    def step(self, J, theta, lr):
        return follow(J, theta, -J.grad(theta), lr)


class RadamMethod:
    def __init__(self, beta1, beta2, eps):
        self.settings, self.m, self.v, self.t = (beta1, beta2, eps), 0, 0, 0

    def step(self, J, theta, lr):
        beta1, beta2, eps = self.settings
        g, t = J.grad(theta), self.t + 1
        self.m, self.v, self.t = beta1 * self.m + (1 - beta1) * g, beta2 * self.v + (1 - beta2) * g**2, t
        m_hat = self.m / (1 - beta1**t)
        rho_max = 2 / (1 - beta2) - 1
        rho = rho_max - 2 * t * beta2**t / (1 - beta2**t)  # How many gradients v stands for so far.
        if rho <= 5:
            return theta - lr * m_hat
        r = np.sqrt((rho - 4) * (rho - 2) * rho_max / ((rho_max - 4) * (rho_max - 2) * rho))
        divisor = np.sqrt(self.v) + eps
        return theta - lr * r * np.where(divisor == 0, 0, m_hat * np.sqrt(1 - beta2**t) / divisor)


class NewtonMethod:
    def __init__(self, hessian, damping):
        self.is_raw, self.damping = hessian == "raw", damping

    def step(self, J, theta, lr):
        g, H = J.grad(theta), J.hessian(theta)
        if self.is_raw:
            H = H + self.damping * np.eye(len(theta))
            scale = np.sqrt(np.where(np.diag(H) == 0, 1, np.abs(np.diag(H))))
            if np.linalg.matrix_rank(H / np.outer(scale, scale)) < len(theta):
                return theta
            s = -np.linalg.solve(H, g)
        else:
            values, vectors = np.linalg.eigh(H)
            sizes = np.maximum(np.abs(values), 1e-12 * np.abs(values).max() or 1)
            s = -vectors @ (vectors.T @ g / (sizes + self.damping))
        return follow(J, theta, s, lr, well_scaled=True)


class SecantMethod:
    """Learns from each move d and the change y in the gradient along it."""

    old_theta = None
    has_learnt = well_scaled = False

    def step(self, J, theta, lr):
        g = J.grad(theta)
        if self.old_theta is None:
            self.forget(len(theta))
        else:
            old_g = J.grad(self.old_theta)  # Afresh, since the gradients of two batches cannot be compared.
            d, y = theta - self.old_theta, g - old_g
            is_curved = y @ d > max(1e-12 * np.abs(y * d).sum(), np.finfo(float).tiny)
            self.learn(d, y, 1 / (y @ d) if is_curved else 0, g, old_g)
        self.old_theta, self.s = theta, self.direction(g)
        new_theta = follow(J, theta, self.s, lr, self.well_scaled)
        if isinstance(lr, LineSearch) and self.has_learnt and np.all(new_theta == theta):
            self.forget(len(theta))
            self.s, self.has_learnt, self.well_scaled = -g, False, False
            new_theta = follow(J, theta, self.s, lr)
        if isinstance(lr, LineSearch) and np.all(new_theta == theta):
            self.s = 0 * g
        return new_theta


class BfgsMethod(SecantMethod):
    def forget(self, n):
        self.B, self.pairs = np.eye(n), 0

    def learn(self, d, y, rho, _g, _old_g):
        pulled = rho * (self.B @ y)
        self.B = self.B + (rho * (1 + y @ pulled) * np.outer(d, d) - (np.outer(d, pulled) + np.outer(pulled, d)))
        self.pairs += int(rho > 0)
        self.has_learnt, self.well_scaled = self.pairs > 0, self.pairs >= len(d)

    def direction(self, g):
        return -self.B @ g


class LbfgsMethod(SecantMethod):
    def __init__(self, memory):
        self.memory = memory

    def forget(self, _n):
        self.pairs, self.scale = [], 1

    def learn(self, d, y, rho, _g, _old_g):
        self.pairs = [*self.pairs, (d, y, rho)][-self.memory :]
        if rho > 0:
            self.scale, self.has_learnt, self.well_scaled = 1 / (rho * (y @ y)), True, True

    def direction(self, g):
        q, alphas = -g, []
        for d, y, rho in reversed(self.pairs):
            alphas.insert(0, rho * (d @ q))
            q = q - alphas[0] * y
        q = self.scale * q
        for (d, y, rho), alpha in zip(self.pairs, alphas, strict=True):
            q = q + (alpha - rho * (y @ q)) * d
        return q


class CgMethod(SecantMethod):
    def forget(self, _n):
        self.beta = self.s = 0

    def learn(self, _d, y, _rho, g, old_g):
        self.beta = max(0, g @ y / (old_g @ old_g))
        self.has_learnt = self.beta > 0

    def direction(self, g):
        return self.beta * self.s - g


class LmMethod:
    """Levenberg-Marquardt, with the damping set by a trust region in scaled variables."""

    largest_scales = radius = 0

    def step(self, J, theta):
        loss, g, G = J.loss(theta), J.grad(theta), J.gauss_newton(theta)
        self.largest_scales = np.maximum(self.largest_scales, np.sqrt(np.diag(G)))
        scale = np.where(self.largest_scales > 0, self.largest_scales, 1)
        values, vectors = np.linalg.eigh(G / np.outer(scale, scale))
        values, c = np.maximum(values, 0), vectors.T @ (g / scale)
        self.radius = self.radius or np.linalg.norm(scale * theta) or np.inf
        while True:
            damping = 1e-15 * values.max()
            for _ in range(50):
                length = np.linalg.norm(c / (values + damping))
                if not length > 1.1 * self.radius:
                    break
                shifted = values + damping
                damping += (length / self.radius - 1) / np.sum((c / (shifted * length)) ** 2 / shifted)
            move = c / (values + damping)
            promised = np.sum(move**2 * (values + 2 * damping)) / 2
            new_theta = theta - vectors @ move / scale
            if not promised > 1e-17 * loss or np.all(new_theta == theta):
                return theta
            share = (loss - J.loss(new_theta)) / promised
            if not share > 0.25:
                self.radius = length * (0.5 if share > 0 else 0.25)
            elif share > 0.75:
                self.radius = max(self.radius, (100 if abs(share - 1) < 1e-6 else 2) * length)
            if share > 1e-4:
                return new_theta


class NelderMeadMethod:
    def __init__(self, size):
        self.size, self.corners = size, None

    def step(self, J, theta):
        def corner(point):
            return np.nan_to_num(J.loss(point), nan=np.inf, posinf=np.inf), point

        def ranked(corners):
            return sorted(corners, key=lambda each: each[0])

        if self.corners is None:
            moves = np.diag(self.size * np.maximum(1, np.abs(theta)))
            self.corners = ranked([corner(theta), *(corner(theta + move) for move in moves)])
        *others, (worst_loss, w) = self.corners
        best_loss, a = others[0]
        c = sum(point for _, point in others) / len(others)
        new = r = corner(c + (c - w))
        if r[0] < best_loss:
            new = ranked([r, corner(c + 2 * (c - w))])[0]
        elif not r[0] < others[-1][0]:
            is_outside = r[0] < worst_loss
            p = corner(c + (0.5 if is_outside else -0.5) * (c - w))
            new = p if (p[0] <= r[0] if is_outside else p[0] < worst_loss) else None
        shrunk = (corner(a + (point - a) / 2) for _, point in self.corners[1:])
        self.corners = ranked([*others, new] if new else [others[0], *shrunk])
        return self.corners[0][1]
