import { rgb } from "d3-color";
import {
  createBufferInfoFromArrays,
  createProgramInfo,
  createTexture,
  drawBufferInfo,
  setBuffersAndAttributes,
  setUniforms,
  type BufferInfo,
  type ProgramInfo,
} from "twgl.js";
import { clamp } from "../draw/scale.ts";
import type { Size } from "../draw/shapes.ts";
import type { Theme } from "../draw/theme.ts";
import { paletteOf, type Traced } from "../views/terrain.ts";
import type { Camera } from "./camera.ts";

const vertexShader = `#version 300 es
uniform vec4 across, down, depth;
uniform vec2 size;
in vec3 position;
in float light;
out float height;
out float brightness;
void main() {
  vec4 place = vec4(position, 1.0);
  gl_Position = vec4(2.0 * dot(across, place) / size.x - 1.0, 1.0 - 2.0 * dot(down, place) / size.y, dot(depth, place), 1.0);
  height = position.z;
  brightness = light;
}`;

const fragmentShader = `#version 300 es
precision highp float;
uniform sampler2D palette;
uniform vec3 contour;
uniform float bands, shading, exposure, lineWidth;
in float height;
in float brightness;
out vec4 color;
void main() {
  float place = height * bands;
  float pixelsToLevel = abs(fract(place + 0.5) - 0.5) / max(fwidth(place), 1e-6);
  float onLine = place > 0.5 && place < bands - 0.5 ? clamp(lineWidth + 0.5 - pixelsToLevel, 0.0, 1.0) : 0.0;
  vec3 ground = texture(palette, vec2(height, 0.5)).rgb * mix(1.0, exposure * brightness, shading);
  color = vec4(mix(ground, contour, 0.5 * onLine), 1.0);
}`;

/** Triangles over the grid, leaving out those that touch a hole, lit from the upper left. */
function meshOf({ heights = new Float64Array(), size: [nx, ny] }: Traced) {
  const position = new Float32Array(3 * nx * ny);
  const light = new Float32Array(nx * ny);
  const indices = new Uint32Array(6 * nx * ny);
  let count = 0;
  const at = (i: number, j: number) => heights[clamp(j, 0, ny - 1) * nx + clamp(i, 0, nx - 1)] ?? NaN;
  for (let j = 0, node = 0; j < ny; j++) {
    for (let i = 0; i < nx; i++, node++) {
      position[3 * node] = i / (nx - 1);
      position[3 * node + 1] = j / (ny - 1);
      position[3 * node + 2] = at(i, j);
      const east = 0.25 * nx * (at(i + 1, j) - at(i - 1, j)) || 0;
      const north = 0.25 * ny * (at(i, j + 1) - at(i, j - 1)) || 0;
      light[node] = 0.76 + (0.26 * (0.85 + 0.45 * east - 0.3 * north)) / Math.sqrt(1 + east * east + north * north);
      if (i + 1 === nx || j + 1 === ny || Number.isNaN(at(i, j) + at(i + 1, j) + at(i, j + 1) + at(i + 1, j + 1)))
        continue;
      for (const corner of [0, 1, nx, 1, nx + 1, nx]) indices[count++] = node + corner;
    }
  }
  return {
    position: { numComponents: 3, data: position },
    light: { numComponents: 1, data: light },
    indices: indices.subarray(0, count),
  };
}

/** Browsers allow a page few WebGL contexts, so all figures draw on this one and copy the result. */
class Renderer {
  readonly #program: ProgramInfo;
  readonly #palettes = new Map<Uint32Array, WebGLTexture>();
  #mesh: { traced: Traced; buffers: BufferInfo } | undefined;

  constructor(readonly gl: WebGL2RenderingContext) {
    this.#program = createProgramInfo(gl, [vertexShader, fragmentShader]);
  }

  /** The canvas holds the picture until the next call. */
  draw(traced: Traced, camera: Camera, size: Size, tilt: number, theme: Theme): HTMLCanvasElement {
    const { gl } = this;
    const canvas = gl.canvas as HTMLCanvasElement;
    const density = devicePixelRatio * theme.zoom;
    const [width, height] = [Math.round(size.width * density), Math.round(size.height * density)];
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    gl.viewport(0, 0, width, height);
    gl.enable(gl.DEPTH_TEST);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    gl.useProgram(this.#program.program);
    const buffers = this.#buffersOf(traced);
    const { r, g, b } = rgb(theme.contour);
    const [across, down, depth] = camera.rows;
    setBuffersAndAttributes(gl, this.#program, buffers);
    setUniforms(this.#program, {
      across,
      down,
      depth,
      size: [size.width, size.height],
      palette: this.#textureOf(paletteOf(theme)),
      contour: [r / 255, g / 255, b / 255],
      bands: traced.levels.length + 1,
      shading: Math.min(1, 1.5 * tilt),
      exposure: theme.scheme === "dark" ? 1.7 : 0.97,
      lineWidth: 0.4 * density,
    });
    drawBufferInfo(gl, buffers);
    return canvas;
  }

  #buffersOf(traced: Traced): BufferInfo {
    if (this.#mesh?.traced === traced) return this.#mesh.buffers;
    const old = this.#mesh?.buffers;
    for (const buffer of [old?.indices, ...Object.values(old?.attribs ?? {}).map((attribute) => attribute.buffer)])
      this.gl.deleteBuffer(buffer ?? null);
    this.#mesh = { traced, buffers: createBufferInfoFromArrays(this.gl, meshOf(traced)) };
    return this.#mesh.buffers;
  }

  #textureOf(palette: Uint32Array): WebGLTexture {
    const { gl } = this;
    const texture =
      this.#palettes.get(palette) ??
      createTexture(gl, {
        src: new Uint8Array(palette.buffer),
        width: palette.length,
        height: 1,
        minMag: gl.LINEAR,
        wrap: gl.CLAMP_TO_EDGE,
      });
    this.#palettes.set(palette, texture);
    return texture;
  }
}

let shared: Renderer | null | undefined;

/** Null where there is no WebGL. A context that was lost is replaced. */
export function sharedRenderer(): Renderer | null {
  if (shared === undefined || shared?.gl.isContextLost()) {
    const gl = document.createElement("canvas").getContext("webgl2");
    shared = gl && new Renderer(gl);
  }
  return shared;
}
