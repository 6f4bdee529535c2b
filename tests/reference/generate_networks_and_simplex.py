"""Writes networks.json from PyTorch's autograd, and simplex.json from SciPy's Nelder-Mead."""

import itertools
import json
from pathlib import Path

import numpy as np
import torch
from scipy.optimize import minimize
from torch import nn
from torch.func import functional_call

torch.set_default_dtype(torch.float64)
random = np.random.default_rng(8)
ACTIVATIONS = {"tanh": nn.Tanh, "relu": nn.ReLU, "sigmoid": nn.Sigmoid}


def network_case(activation, loss, hidden, rows, reduction):
    inputs = random.normal(size=(rows, 2)).round(2)
    target = random.integers(2, size=rows).astype(float) if loss == "logistic" else random.normal(size=rows).round(2)
    layers = []
    for fed, units in itertools.pairwise([2, *hidden, 1]):
        layers += [nn.Linear(fed, units), ACTIVATIONS[activation]()]
    model = nn.Sequential(*layers[:-1])
    shapes = {name: parameter.shape for name, parameter in model.named_parameters()}

    def objective(theta):
        parts = theta.split([shape.numel() for shape in shapes.values()])
        parameters = {name: part.view(shape) for (name, shape), part in zip(shapes.items(), parts, strict=True)}
        output = functional_call(model, parameters, torch.tensor(inputs)).squeeze(1)
        measure = nn.BCEWithLogitsLoss if loss == "logistic" else nn.MSELoss
        return measure(reduction=reduction)(output, torch.tensor(target)) / (2 if loss == "half-squared" else 1)

    point = torch.tensor(random.normal(size=sum(shape.numel() for shape in shapes.values())).round(3))
    data = {"x1": inputs[:, 0].tolist(), "x2": inputs[:, 1].tolist(), "y": target.tolist()}
    settings = {"hidden": hidden, "activation": activation, "loss": loss, "reduction": reduction}
    return {
        "problem": {"kind": "network", **settings, "data": data},
        "point": point.tolist(),
        "value": objective(point).item(),
        "gradient": torch.func.grad(objective)(point).tolist(),
        "hessian": torch.autograd.functional.hessian(objective, point).flatten().tolist(),
    }


def simplex_case(formula, function, start, size):
    simplex = start + np.vstack([np.zeros(len(start)), np.diag(size * np.maximum(1, np.abs(start)))])
    path = []
    options = {"initial_simplex": simplex, "maxiter": 41, "xatol": 0, "fatol": 0}
    result = minimize(
        function, start, method="Nelder-Mead", callback=lambda x: path.append(x.tolist()), options=options
    )
    problem = {"kind": "formula", "formula": formula}
    return {"problem": problem, "start": start, "size": size, "theta": path, "losses": result.nfev}


def write(name, cases):
    (Path(__file__).parent / name).write_text("[\n" + ",\n".join(map(json.dumps, cases)) + "\n]\n")


# The counts of rows fall on both sides of the core's strips of 8 and groups of 64.
SHAPES = {"squared": ([3, 2], 75, "mean"), "half-squared": ([4], 5, "sum"), "logistic": ([2, 2, 2], 16, "mean")}
write("networks.json", [network_case(each, loss, *SHAPES[loss]) for each in ACTIVATIONS for loss in SHAPES])
write(
    "simplex.json",
    [
        simplex_case(
            "(1-x)^2 + 100(y-x^2)^2", lambda p: (1 - p[0]) ** 2 + 100 * (p[1] - p[0] ** 2) ** 2, [-1.2, 1], 0.25
        ),
        simplex_case(
            "x^2 + y^2 - 9cos(6x) - 7cos(7y)",
            lambda p: p @ p - 9 * np.cos(6 * p[0]) - 7 * np.cos(7 * p[1]),
            [2.3, -1.7],
            1,
        ),
        simplex_case(
            "x^2 + 2y^4 + cosh(z - x)", lambda p: p[0] ** 2 + 2 * p[1] ** 4 + np.cosh(p[2] - p[0]), [1.1, 2, -3], 0.3
        ),
    ],
)
