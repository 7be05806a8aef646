// Draws named pieces of geometry with WebGL2.

import { basis } from "./camera.js";
import { VERTEX_WORDS } from "./geometry.js";
import { FACES, LINES, SHADOWS } from "./shaders.js";
import { distance, mix } from "./vector.js";

/** @import { State } from "./api.js" */
/** @import { Camera } from "./camera.js" */
/** @import { Geometry } from "./geometry.js" */

/**
 * A solid casts shadows. Ground lies on it, and shows even where it dips in a little. A mark's
 * lines show faintly where they are hidden.
 * @typedef {"solid" | "ground" | "mark"} Role
 * @typedef {{ array: WebGLVertexArrayObject, buffers: WebGLBuffer[], count: number }} Batch
 * @typedef {{ role: Role, faces: Batch, lines: Batch }} Piece
 * @typedef {Record<string, number[]>} Uniforms
 */

const SHADOW_MAP = 2048;
const SUN = basis(-0.6, 1.0).flat();
const VERTEX_BYTES = VERTEX_WORDS * 4;

export class Renderer {
  /** @type {Map<string, Piece>} */
  #pieces = new Map();
  /** The cut at which the shadows were drawn, or null if the solids have changed since. @type {number | null} */
  #shadowCut = null;

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    const gl = canvas.getContext("webgl2", { alpha: false });
    if (!gl) throw new Error("this browser has no WebGL2; turn it on, or make a picture with `walkable draw`");
    this.gl = gl;
    this.canvas = canvas;
    this.programs = { shadows: link(gl, SHADOWS), faces: link(gl, FACES), lines: link(gl, LINES) };
    this.shadowTarget = createShadowTarget(gl);
    gl.enable(gl.DEPTH_TEST);
    gl.depthFunc(gl.LEQUAL);
    gl.blendFunc(gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA);
    gl.clearColor(24 / 255, 28 / 255, 36 / 255, 1);
  }

  /** @param {string} name @param {Role} role @param {Geometry | null} geometry */
  set(name, role, geometry) {
    const old = this.#pieces.get(name);
    for (const { array, buffers } of old ? [old.faces, old.lines] : []) {
      this.gl.deleteVertexArray(array);
      buffers.forEach((buffer) => this.gl.deleteBuffer(buffer));
    }
    this.#pieces.delete(name);
    if (geometry)
      this.#pieces.set(name, {
        role,
        faces: faceBatch(this.gl, geometry.triangles),
        lines: lineBatch(this.gl, geometry.lines),
      });
    if (role === "solid") this.#shadowCut = null;
  }

  /** @param {Camera} camera @param {State} state @param {{ cut: number, backFaces: boolean }} showing */
  draw(camera, state, { cut, backFaces }) {
    const { gl, canvas } = this;
    const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((side) =>
      Math.round(side * devicePixelRatio),
    );
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    /** @type {Uniforms} */
    const uniforms = {
      eye: camera.eye,
      view: camera.basis.flat(),
      lens: camera.lens,
      cut: [cut],
      sunCenter: mix(...state.bounds, 0.5),
      sunView: SUN,
      sunReach: [distance(...state.bounds) * 0.55],
      tallness: [Math.max(state.bounds[1][1] - state.bounds[0][1], state.cellHeight * 20)],
      screen: [width, height, devicePixelRatio],
      cellSize: [state.cellSize],
    };
    if (this.#shadowCut !== cut) this.#drawShadows(uniforms);
    this.#shadowCut = cut;
    gl.viewport(0, 0, width, height);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    // A navmesh strays from its floor by a cell or two, and far off the depth buffer is coarser than that.
    const lift = state.cellHeight * 1.5 + camera.distance / 2000;
    for (const { role, faces } of this.#pieces.values()) {
      if (role === "solid" && !backFaces) gl.enable(gl.CULL_FACE);
      this.#drawFaces(this.programs.faces, faces, { ...uniforms, lift: [role === "solid" ? 0 : lift] });
      gl.disable(gl.CULL_FACE);
    }
    this.#drawLines({ ...uniforms, lift: [lift * 1.5 + camera.distance / 300] });
  }

  /** @param {Uniforms} uniforms */
  #drawShadows(uniforms) {
    const { gl } = this;
    gl.bindFramebuffer(gl.FRAMEBUFFER, this.shadowTarget);
    gl.viewport(0, 0, SHADOW_MAP, SHADOW_MAP);
    gl.clear(gl.DEPTH_BUFFER_BIT);
    for (const { role, faces } of this.#pieces.values()) {
      if (role === "solid") this.#drawFaces(this.programs.shadows, faces, uniforms);
    }
    gl.bindFramebuffer(gl.FRAMEBUFFER, null);
  }

  /** @param {WebGLProgram} program @param {Batch} faces @param {Uniforms} uniforms */
  #drawFaces(program, faces, uniforms) {
    use(this.gl, program, uniforms);
    this.gl.bindVertexArray(faces.array);
    this.gl.drawArrays(this.gl.TRIANGLES, 0, faces.count);
  }

  /** @param {Uniforms} uniforms */
  #drawLines(uniforms) {
    const { gl } = this;
    gl.enable(gl.BLEND);
    gl.depthMask(false);
    const passes = [
      { role: "ground", depth: gl.LEQUAL, opacity: 1 },
      { role: "mark", depth: gl.GREATER, opacity: 0.25 },
      { role: "mark", depth: gl.LEQUAL, opacity: 1 },
    ];
    for (const { role, depth, opacity } of passes) {
      use(gl, this.programs.lines, { ...uniforms, opacity: [opacity] });
      gl.depthFunc(depth);
      for (const { lines } of [...this.#pieces.values()].filter((piece) => piece.role === role)) {
        gl.bindVertexArray(lines.array);
        gl.drawElements(gl.TRIANGLES, lines.count, gl.UNSIGNED_INT, 0);
      }
    }
    gl.depthMask(true);
    gl.disable(gl.BLEND);
  }
}

/** @param {WebGL2RenderingContext} gl @param {string[]} sources The vertex and the fragment shader. */
function link(gl, sources) {
  const program = gl.createProgram();
  const logs = [gl.VERTEX_SHADER, gl.FRAGMENT_SHADER].map((type, index) => {
    const shader = /** @type {WebGLShader} */ (gl.createShader(type));
    gl.shaderSource(shader, sources[index]);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
    return gl.getShaderInfoLog(shader);
  });
  gl.linkProgram(program);
  if (!gl.getProgramParameter(program, gl.LINK_STATUS))
    throw new Error(`a shader failed: ${logs.join("")}${gl.getProgramInfoLog(program)}`);
  return program;
}

/** @param {WebGL2RenderingContext} gl @param {WebGLProgram} program @param {Uniforms} uniforms */
function use(gl, program, uniforms) {
  gl.useProgram(program);
  for (const [name, values] of Object.entries(uniforms)) {
    const place = gl.getUniformLocation(program, name);
    if (values.length === 9) gl.uniformMatrix3fv(place, false, values);
    else if (values.length === 4) gl.uniform4fv(place, values);
    else if (values.length === 3) gl.uniform3fv(place, values);
    else gl.uniform1fv(place, values);
  }
}

/** Leaves its texture bound, for the faces to read. @param {WebGL2RenderingContext} gl */
function createShadowTarget(gl) {
  const [texture, target] = [gl.createTexture(), gl.createFramebuffer()];
  gl.bindTexture(gl.TEXTURE_2D, texture);
  gl.texStorage2D(gl.TEXTURE_2D, 1, gl.DEPTH_COMPONENT24, SHADOW_MAP, SHADOW_MAP);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_COMPARE_MODE, gl.COMPARE_REF_TO_TEXTURE);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR);
  gl.bindFramebuffer(gl.FRAMEBUFFER, target);
  gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.DEPTH_ATTACHMENT, gl.TEXTURE_2D, texture, 0);
  gl.bindFramebuffer(gl.FRAMEBUFFER, null);
  return target;
}

/** @param {WebGL2RenderingContext} gl @param {number} target @param {Uint32Array} words */
function upload(gl, target, words) {
  const buffer = gl.createBuffer();
  gl.bindBuffer(target, buffer);
  gl.bufferData(target, words, gl.STATIC_DRAW);
  return buffer;
}

/**
 * Uploads records that start with a vertex, and leaves their array bound.
 * @param {WebGL2RenderingContext} gl @param {Uint32Array} words @param {number} stride
 */
function uploadVertices(gl, words, stride) {
  const array = gl.createVertexArray();
  gl.bindVertexArray(array);
  const buffers = [upload(gl, gl.ARRAY_BUFFER, words)];
  gl.vertexAttribPointer(0, 3, gl.FLOAT, false, stride, 0);
  gl.vertexAttribPointer(1, 4, gl.UNSIGNED_BYTE, false, stride, 12);
  [0, 1].forEach((index) => gl.enableVertexAttribArray(index));
  return { array, buffers };
}

/** @type {(gl: WebGL2RenderingContext, words: Uint32Array) => Batch} */
const faceBatch = (gl, words) => ({ ...uploadVertices(gl, words, VERTEX_BYTES), count: words.length / VERTEX_WORDS });

/**
 * Gives each corner of a line's rectangle both ends. Instancing would spare the copies, but is
 * very slow where there is no graphics card.
 * @param {WebGL2RenderingContext} gl @param {Uint32Array} words
 * @returns {Batch}
 */
function lineBatch(gl, words) {
  const lineWords = 2 * VERTEX_WORDS;
  const corners = new Uint32Array(words.length * 4);
  for (let at = 0; at < corners.length; at++)
    corners[at] = words[Math.floor(at / lineWords / 4) * lineWords + (at % lineWords)];
  const rectangle = [0, 1, 2, 2, 1, 3];
  const indices = new Uint32Array((words.length / lineWords) * 6).map(
    (_, at) => Math.floor(at / 6) * 4 + rectangle[at % 6],
  );
  const { array, buffers } = uploadVertices(gl, corners, 2 * VERTEX_BYTES);
  gl.vertexAttribPointer(2, 3, gl.FLOAT, false, 2 * VERTEX_BYTES, VERTEX_BYTES);
  gl.enableVertexAttribArray(2);
  return { array, buffers: [...buffers, upload(gl, gl.ELEMENT_ARRAY_BUFFER, indices)], count: indices.length };
}
