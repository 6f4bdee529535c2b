from collections import namedtuple

import numpy as np

Trial = namedtuple("Trial", "alpha value slope")


class Line:
    """phi(alpha) = J(theta + alpha s). A trial where J is undefined counts as too far."""

    def __init__(self, J, theta, s):
        self.J, self.theta, self.s = J, theta, s
        self.origin = self.at(np.float64(0))
        # Under this, theta does not change.
        self.shortest = np.min(2.0**-54 * np.where(theta == 0, 1e-30, np.abs(theta)) / np.abs(s))

    def at(self, alpha):
        point = self.theta + alpha * self.s
        value, slope = self.J.loss(point), self.J.grad(point) @ self.s
        return Trial(alpha, value, slope) if np.isfinite(value + slope) else Trial(alpha, np.inf, np.inf)

    def decreases_enough(self, trial, c):
        fall = trial.value - self.origin.value
        return fall < 0 and fall <= c * trial.alpha * self.origin.slope


class LineSearch:
    """Stands in for a step size, and has `choose` find one afresh along each direction."""

    def __init__(self, choose, **settings):
        self.choose, self.settings, self.last_fall = choose, settings, 0

    def along(self, J, theta, s, well_scaled=False):
        """The step size, or 0 if there is no step to take."""
        line = Line(J, theta, s)
        if not line.origin.slope < 0:
            return 0
        if well_scaled:
            guess = 1
        elif self.last_fall < 0:
            guess = min(self.last_fall / line.origin.slope, max(1, *np.abs(theta)) / np.max(np.abs(s)))
        else:
            guess = np.min(np.where(theta == 0, 1, np.abs(theta)) / np.abs(s))
        alpha = self.choose(line, np.float64(guess), **self.settings)
        alpha = alpha if np.any(theta + alpha * s != theta) else 0
        self.last_fall = alpha * line.origin.slope
        return alpha


def candidates_search(line, _guess, values):
    losses = [line.J.loss(line.theta + alpha * line.s) for alpha in values]
    losses = np.where(np.isfinite(losses), losses, np.inf)
    return values[np.argmin(losses)] if losses.min() < np.inf else 0


def armijo_search(line, _guess, initial, c, shrink):
    alpha = initial
    while not line.decreases_enough(line.at(alpha), c):
        if alpha <= line.shortest:
            return 0
        alpha *= shrink
    return alpha


def cubic_minimum(a, b):
    """Where the cubic through two trials is lowest, as a share of the way from a to b."""
    slope_a, slope_b = a.slope * (b.alpha - a.alpha), b.slope * (b.alpha - a.alpha)
    bend = 3 * (b.value - a.value) - 2 * slope_a - slope_b
    twist = slope_a + slope_b - 2 * (b.value - a.value)
    return -slope_a / (bend + np.sqrt(bend * bend - 3 * twist * slope_a))


def wolfe_search(line, guess, c1, c2):
    """Grows alpha until one that meets the strong Wolfe conditions is enclosed, and narrows in on it."""
    best, other = line.origin, None
    alpha = max(guess, 4 * line.shortest)
    while np.isfinite(alpha):
        trial, earlier = line.at(alpha), best
        is_flat = abs(trial.slope) <= -c2 * line.origin.slope
        if not line.decreases_enough(trial, c1) or trial.value >= best.value:
            is_lost_in_rounding = abs(trial.value - best.value) <= 1e-14 * abs(best.value) and trial.slope < 0
            if not other and is_lost_in_rounding and not is_flat:
                alpha *= 4
                continue
            other = trial
        elif is_flat:
            return alpha
        else:
            if trial.slope * (other.alpha - best.alpha if other else 1) >= 0:
                other = best
            best = trial
        if not other:
            share = cubic_minimum(earlier, best)
            alpha = earlier.alpha + (np.clip(share, 1.1, 5) if share > 1 else 5) * (best.alpha - earlier.alpha)
        elif abs(other.alpha - best.alpha) > max(line.shortest, 1e-15 * best.alpha):
            share = cubic_minimum(best, other) if other.value < np.inf else 0.25
            alpha = best.alpha + (other.alpha - best.alpha) * (0.5 if np.isnan(share) else np.clip(share, 0.1, 0.9))
        else:
            break
    return 0


def exact_search(line, guess):
    """Walks out in strides short enough to hide no minimum, and closes in on the first change of slope."""
    low, high, bend, widths = line.origin, None, 0, (np.inf, np.inf)
    shortest = max(line.shortest, 5e-324)
    alpha = max(guess / 64, 4 * shortest)
    while np.isfinite(alpha):
        trial, stride, noise = line.at(alpha), alpha - low.alpha, 1e-11 * max(1, abs(low.value))
        allowed = 0.1 * max(abs(low.slope), abs(trial.slope))
        is_as_expected = (
            abs(trial.slope - (low.slope + bend * stride)) <= allowed
            and abs(trial.value - low.value - stride * (trial.slope + low.slope) / 2) <= allowed * stride + noise
        )
        if not high and not is_as_expected and stride > max(0.03 * low.alpha, 64 * shortest):
            alpha = low.alpha + stride / (2 if low.alpha > 0 else 8)
            continue
        if trial.slope < 0 and trial.value <= low.value + noise:
            low, bend = trial, (trial.slope - low.slope) / stride
        else:
            high = trial
        if not high:
            alpha = max(low.alpha * (2 if low.alpha < max(guess / 8, 1e12 * shortest) else 1.25), low.alpha + shortest)
            continue
        width, precision = high.alpha - low.alpha, max(1e-10 * high.alpha, shortest)
        crosses = high.value < np.inf and high.slope >= 0
        if width <= precision:
            is_closer = crosses and high.slope <= -low.slope and high.value <= low.value + noise
            return high.alpha if is_closer else low.alpha
        if crosses and width <= widths[0] / 2:
            secant = low.alpha + width * (low.slope / (low.slope - high.slope))
            alpha = np.clip(secant, low.alpha + 0.45 * precision, high.alpha - 0.45 * precision)
        else:
            alpha = low.alpha + width / 2
        widths = widths[1], width
    return 0
