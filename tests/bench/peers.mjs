/**
 * Plain JavaScript for the same work as the surveys. Each peer is compiled from source for one function and
 * one method, with the loss, the gradient and the update inline and shared terms computed once.
 */

/** `inline` sets `f`, `gx` and `gy` from `x` and `y`. Step sizes are for gd, momentum and adam. */
export const functions = {
  Himmelblau: {
    formula: "(x^2 + y - 11)^2 + (x + y^2 - 7)^2",
    inline:
      "const a = x * x + y - 11, b = x + y * y - 7; f = a * a + b * b; gx = 4 * a * x + 2 * b; gy = 2 * a + 4 * b * y;",
    window: [-5, 5, -5, 5],
    start: [0.5, -0.5],
    lr: [0.005, 0.002, 0.1],
  },
  Rosenbrock: {
    formula: "(1-x)^2 + 100(y-x^2)^2",
    inline: "const a = 1 - x, b = y - x * x; f = a * a + 100 * b * b; gy = 200 * b; gx = -2 * (a + x * gy);",
    window: [-2, 2, -1, 3],
    start: [-1.2, 1],
    lr: [0.0005, 0.0003, 0.05],
  },
  Rastrigin: {
    formula: "20 + x^2 - 10cos(2 pi x) + y^2 - 10cos(2 pi y)",
    inline: `const a = 2 * Math.PI * x, b = 2 * Math.PI * y;
      f = 20 + x * x - 10 * Math.cos(a) + y * y - 10 * Math.cos(b);
      gx = 2 * x + 20 * Math.PI * Math.sin(a); gy = 2 * y + 20 * Math.PI * Math.sin(b);`,
    window: [-3.1, 3.1, -3.1, 3.1],
    start: [2.3, -1.7],
    lr: [0.0005, 0.0003, 0.05],
  },
  "two wells": {
    formula: "(x^2 + y^2)/10 - exp(-(x-1)^2 - y^2) - 2exp(-(x+1)^2 - (y-1)^2)",
    inline: `const a = x - 1, b = x + 1, c = y - 1, p = Math.exp(-a * a - y * y), q = 2 * Math.exp(-b * b - c * c);
      f = 0.1 * (x * x + y * y) - p - q; gx = 0.2 * x + 2 * (a * p + b * q); gy = 0.2 * y + 2 * (y * p + c * q);`,
    window: [-3, 3, -3, 3],
    start: [2, 2],
    lr: [0.1, 0.05, 0.1],
  },
};

/** Functions that the core was not profiled on. The last is what led to its own logarithm. */
export const otherFunctions = {
  Beale: {
    formula: "(1.5 - x + x y)^2 + (2.25 - x + x y^2)^2 + (2.625 - x + x y^3)^2",
    inline: `const y2 = y * y, p = y - 1, q = y2 - 1, r = y2 * y - 1, a = 1.5 + x * p, b = 2.25 + x * q, c = 2.625 + x * r;
      f = a * a + b * b + c * c; gx = 2 * (a * p + b * q + c * r); gy = 2 * x * (a + 2 * b * y + 3 * c * y2);`,
    window: [-3, 4, -1.5, 1.5],
    start: [1, 1.2],
    lr: [0.002, 0.0005, 0.05],
  },
  "six-hump camel": {
    formula: "(4 - 2.1x^2 + x^4/3)x^2 + x y + (4y^2 - 4)y^2",
    inline: `const a = x * x, b = y * y; f = (4 + a * (a * (1 / 3) - 2.1)) * a + x * y + (4 * b - 4) * b;
      gx = x * (8 + a * (2 * a - 8.4)) + y; gy = x + y * (16 * b - 8);`,
    window: [-2, 2, -1.2, 1.2],
    start: [1.2, 0.9],
    lr: [0.02, 0.01, 0.05],
  },
  McCormick: {
    formula: "sin(x + y) + (x - y)^2 - 1.5x + 2.5y + 1",
    inline: `const c = Math.cos(x + y), d = x - y; f = Math.sin(x + y) + d * d - 1.5 * x + 2.5 * y + 1;
      gx = c + 2 * d - 1.5; gy = c - 2 * d + 2.5;`,
    window: [-3, 4, -3, 4],
    start: [1, 1],
    lr: [0.05, 0.02, 0.1],
  },
  Ackley: {
    formula: "20 + e - 20exp(-0.2sqrt((x^2 + y^2)/2)) - exp((cos(2 pi x) + cos(2 pi y))/2)",
    inline: `const a = 2 * Math.PI * x, b = 2 * Math.PI * y, r = Math.sqrt(0.5 * (x * x + y * y));
      const p = 20 * Math.exp(-0.2 * r), q = Math.exp(0.5 * (Math.cos(a) + Math.cos(b))), s = 0.1 * p / r;
      f = 20 + Math.E - p - q; gx = s * x + Math.PI * q * Math.sin(a); gy = s * y + Math.PI * q * Math.sin(b);`,
    window: [-4, 4, -4, 4],
    start: [2.2, -1.3],
    lr: [0.005, 0.002, 0.05],
  },
  "log bowl": {
    formula: "log(1 + x^2 + y^4) + x/5",
    inline: `const b = y * y, s = 1 + x * x + b * b, r = 2 / s; f = Math.log(s) + 0.2 * x; gx = r * x + 0.2; gy = 2 * r * b * y;`,
    window: [-3, 3, -2, 2],
    start: [2, 1.5],
    lr: [0.1, 0.03, 0.1],
  },
};

/** Each sets the step `dx`, `dy`, with the library's default settings. */
const updates = {
  gd: "dx = lr * gx; dy = lr * gy;",
  momentum: "ux = beta * ux + gx; uy = beta * uy + gy; dx = lr * ux; dy = lr * uy;",
  adam: `p1 *= 0.9; p2 *= 0.999; ux = 0.9 * ux + 0.1 * gx; uy = 0.9 * uy + 0.1 * gy;
    vx = 0.999 * vx + 0.001 * gx * gx; vy = 0.999 * vy + 0.001 * gy * gy;
    const rate = lr / (1 - p1), unbias = 1 / (1 - p2);
    dx = rate * ux / (Math.sqrt(vx * unbias) + 1e-8); dy = rate * uy / (Math.sqrt(vy * unbias) + 1e-8);`,
};

export const methods = Object.keys(updates);

/** Runs from each cell of a grid. `cell` sets `x`, `y`, `lr` and `beta` from `u` and `v`, the cell's values. */
export function gridPeer(inline, method, cell) {
  return new Function(
    "us",
    "vs",
    "steps",
    `const count = us.length * vs.length;
    const end = new Float64Array(2 * count), loss = new Float64Array(count);
    const taken = new Int32Array(count), status = new Uint8Array(count);
    function row(v, node) {
      for (let column = 0; column < us.length; column++, node++) {
        const u = us[column];
        let x = 0.5, y = 0.5, lr = 0.5, beta = 0.9, f = 0.5, gx = 0.5, gy = 0.5, dx = 0.5, dy = 0.5;
        let ux = 0, uy = 0, vx = 0, vy = 0, p1 = 1, p2 = 1, t = 0, state = 2;
        ${cell}
        let goodX = x, goodY = y;
        for (; ; t++) {
          { ${inline} }
          if (!(Math.abs(f) + Math.abs(x) + Math.abs(y) <= 1e100)) { state = 4; t--; f = NaN; break; }
          goodX = x; goodY = y;
          { ${updates[method]} }
          if (gx * gx + gy * gy <= 1e-12 && dx * dx + dy * dy <= 1e-12) { state = 1; break; }
          if (t === steps) break;
          x -= dx; y -= dy;
        }
        end[2 * node] = goodX; end[2 * node + 1] = goodY; loss[node] = f; taken[node] = t; status[node] = state;
      }
    }
    for (let index = 0; index < vs.length; index++) row(vs[index], index * us.length);
    return { end, loss, steps: taken, status };`,
  );
}

/** `inline` sets the prediction `p`, and `slope` to its derivative by w x + b. */
export const models = {
  sigmoid: { model: "sigmoid(w x + b)", inline: "const p = 1 / (1 + Math.exp(-(w * x + b))), slope = p * (1 - p);" },
  tanh: { model: "tanh(w x + b)", inline: "const p = 1 - 2 / (1 + Math.exp(2 * (w * x + b))), slope = 1 - p * p;" },
  sine: { model: "sin(w x + b)", inline: "const p = Math.sin(w * x + b), slope = Math.cos(w * x + b);" },
  softplus: {
    model: "softplus(w x + b)",
    inline: "const e = Math.exp(w * x + b), p = Math.log(1 + e), slope = e / (1 + e);",
  },
  line: { model: "w x + b", inline: "const p = w * x + b, slope = 1;" },
};

export function surfacePeer(xs, ys, ws, bs) {
  const values = new Float64Array(ws.length * bs.length);
  for (let node = 0; node < values.length; node++) {
    const w = ws[node % ws.length];
    const b = bs[Math.floor(node / ws.length)];
    let sum = 0;
    for (let row = 0; row < xs.length; row++) {
      const miss = 1 / (1 + Math.exp(-(w * xs[row] + b))) - ys[row];
      sum += miss * miss;
    }
    values[node] = sum / xs.length;
  }
  return values;
}

/** The upper 32 bits of `name` times a constant, in 16-bit pieces. */
const upperProduct = (name, constant) => {
  const [high, low] = [constant >>> 16, constant & 0xffff];
  return `(a = ${name} & 0xffff, c = ${name} >>> 16, m = Math.imul(c, ${low}) + (Math.imul(a, ${low}) >>> 16) | 0,
    Math.imul(c, ${high}) + (m >>> 16) + ((m & 0xffff) + Math.imul(a, ${high}) >>> 16) | 0)`;
};

const mixed = (shift, high, low) => `lo ^= lo >>> ${shift} | hi << ${32 - shift}; hi ^= hi >>> ${shift};
  hi = ${upperProduct("lo", low)} + Math.imul(lo, ${high | 0}) + Math.imul(hi, ${low | 0}) | 0; lo = Math.imul(lo, ${low | 0});`;

/** `draw` sets `offset` to a whole number below `left`. */
export const generators = {
  /** The library's SplitMix64 in 32-bit halves, so that each seed takes the same path on both sides. */
  same: {
    seed: "let stateLow = seed + 1, stateHigh = 0, a = 0, c = 0, m = 0;",
    draw: `stateLow = stateLow + 0x7f4a7c15 | 0; stateHigh = stateHigh + ${0x9e3779b9 | 0} + (stateLow >>> 0 < 0x7f4a7c15) | 0;
      let lo = stateLow, hi = stateHigh;
      ${mixed(30, 0xbf58476d, 0x1ce4e5b9)} ${mixed(27, 0x94d049bb, 0x133111eb)}
      hi ^= hi >>> 31;
      const offset = Math.imul(hi >>> 16, left) + (Math.imul(hi & 0xffff, left) >>> 16) >>> 16;`,
  },
  /** Xorshift32, which is far cheaper. The two sides then agree in distribution only. */
  cheap: {
    seed: "let bits = Math.imul(seed + 1, 0x9e3779b1) | 1;",
    draw: `bits ^= bits << 13; bits ^= bits >>> 17; bits ^= bits << 5;
      const offset = Math.imul(bits >>> 12, left) >>> 20;`,
  },
};

/** Descent on shuffled batches, for each seed. */
export function cloudPeer(inline, generator) {
  return new Function(
    "xs",
    "ys",
    "seeds",
    "steps",
    "size",
    "lr",
    `const count = xs.length, order = new Uint32Array(count), end = new Float64Array(2 * seeds), loss = new Float64Array(seeds);
    const full = new Float64Array(3);
    function onAllRows(w, b) {
      let f = 0, gw = 0, gb = 0;
      for (let row = 0; row < count; row++) {
        const x = xs[row];
        ${inline}
        const miss = p - ys[row];
        f += miss * miss; gw += miss * slope * x; gb += miss * slope;
      }
      full[0] = f / count; full[1] = 2 * gw / count; full[2] = 2 * gb / count;
    }
    function one(seed) {
      let w = 0, b = 0, first = 0;
      ${generator.seed}
      for (let row = 0; row < count; row++) order[row] = row;
      for (let t = 0; t < steps; t++) {
        let f = 0, gw = 0, gb = 0;
        for (let place = first; place < first + size; place++) {
          const left = count - place;
          ${generator.draw}
          const other = place + offset, row = order[other];
          order[other] = order[place]; order[place] = row;
          const x = xs[row];
          ${inline}
          const miss = p - ys[row];
          f += miss * miss; gw += miss * slope * x; gb += miss * slope;
        }
        if (!(f / size + Math.abs(w) + Math.abs(b) <= 1e100)) break;
        const dw = 2 * lr / size * gw, db = 2 * lr / size * gb;
        if (first === 0 && dw * dw + db * db <= 1e-12 && (onAllRows(w, b), Math.hypot(full[1], full[2]) <= 1e-6)) break;
        w -= dw; b -= db;
        first = first + size === count ? 0 : first + size;
      }
      onAllRows(w, b);
      end[2 * seed] = w; end[2 * seed + 1] = b; loss[seed] = full[0];
    }
    for (let seed = 0; seed < seeds; seed++) one(seed);
    return { end, loss };`,
  );
}
