// The entry "walkable-navmesh/three".

import * as THREE from "three";
import { bake } from "./index.js";

/** @import { Collider, Crowd, Nav, Route } from "./index.js" */
/** @typedef {(object: THREE.Object3D) => boolean} Filter */

/** The helpers, which are never part of a level. @type {WeakSet<THREE.Object3D>} */
const helpers = new WeakSet();

/**
 * Bakes the meshes at and under an object, in world coordinates.
 * @param {THREE.Object3D} object
 * @param {Parameters<typeof bake>[1] & { filter?: Filter }} [options] Those of `bake`, and the `filter` of `collidersOf`.
 */
export function bakeObject(object, { filter, ...options } = {}) {
  return bake({ colliders: collidersOf(object, filter) }, options);
}

/**
 * A collider for each mesh and each instance, hidden or not. `userData.area` gives an area to an object and all under it.
 * @param {THREE.Object3D} root
 * @param {Filter} [filter] An object for which it is false is left out, with all under it.
 */
export function collidersOf(root, filter = () => true) {
  /** @type {(object: THREE.Object3D, above?: number) => Collider[]} */
  function visit(object, above) {
    if (helpers.has(object) || !filter(object)) return [];
    const area = object.userData.area ?? above;
    const own = "isMesh" in object ? instancesOf(/** @type {THREE.Mesh} */ (object)) : [];
    return [...own.map((it) => ({ ...it, area })), ...object.children.flatMap((child) => visit(child, area))];
  }
  root.updateWorldMatrix(true, false);
  // This one also updates the bones' own matrices.
  root.updateMatrixWorld(true);
  return visit(root);
}

/** @type {(mesh: THREE.Mesh) => Collider[]} */
function instancesOf(mesh) {
  const { index, attributes, drawRange } = mesh.geometry;
  // Only its shader knows where an instanced geometry is drawn.
  if (!attributes.position || "isInstancedBufferGeometry" in mesh.geometry) return [];
  const local = new THREE.Matrix4();
  /** @type {(shape: { vertices: Float32Array, triangles: Uint32Array }) => Collider} */
  const placed = (shape) => ({ shape: "mesh", ...shape, matrix: local.premultiply(mesh.matrixWorld).toArray() });

  if ("isBatchedMesh" in mesh) {
    const batch = /** @type {THREE.BatchedMesh} */ (mesh);
    return instanceIds(batch).map((id) => {
      const { start, count } = batch.getGeometryRangeAt(batch.getGeometryIdAt(id)) ?? { start: 0, count: 0 };
      batch.getMatrixAt(id, local);
      return placed(shapeOf(mesh, start, start + count));
    });
  }
  const end = Math.min((index ?? attributes.position).count, drawRange.start + drawRange.count);
  const shape = shapeOf(mesh, drawRange.start, end);
  if (!("isInstancedMesh" in mesh)) return [placed(shape)];
  const instanced = /** @type {THREE.InstancedMesh} */ (mesh);
  return Array.from({ length: instanced.count }, (_, id) => {
    instanced.getMatrixAt(id, local);
    return placed(shape);
  });
}

/** A batch tells of a deleted instance only by throwing. @param {THREE.BatchedMesh} batch */
function instanceIds(batch) {
  const ids = [];
  for (let id = 0; id < batch.maxInstanceCount && ids.length < batch.instanceCount; id++) {
    try {
      batch.getGeometryIdAt(id);
      ids.push(id);
    } catch {
      continue;
    }
  }
  return ids;
}

/**
 * The triangles in a range of a mesh's corners, as they are morphed and skinned now.
 * @param {THREE.Mesh} mesh
 * @param {number} start
 * @param {number} end
 */
function shapeOf(mesh, start, end) {
  const { index } = mesh.geometry;
  const length = 3 * Math.floor((end - start) / 3);
  const corners = Uint32Array.from({ length }, (_, at) => index?.getX(start + at) ?? start + at);
  // Vertices that no corner uses would stretch the level's bounds.
  const numbers = new Map([...new Set(corners)].map((vertex, number) => [vertex, number]));
  const [vertices, point] = [new Float32Array(3 * numbers.size), new THREE.Vector3()];
  for (const [vertex, number] of numbers) mesh.getVertexPosition(vertex, point).toArray(vertices, 3 * number);
  return { vertices, triangles: corners.map((vertex) => numbers.get(vertex) ?? 0) };
}

/** Drawn in front of the floor that it lies on. */
const DECAL = { transparent: true, depthWrite: false, polygonOffset: true, polygonOffsetFactor: -2 };

/**
 * @param {THREE.Mesh | THREE.Line} drawn
 * @param {Float32Array} positions
 * @param {Uint8Array} [colors] One for each triangle or line.
 */
function reshape(drawn, positions, colors) {
  drawn.geometry.dispose();
  drawn.geometry = new THREE.BufferGeometry().setAttribute("position", new THREE.BufferAttribute(positions, 3));
  if (!colors) return;
  const [each, color] = [new Float32Array(positions.length), new THREE.Color()];
  for (let corner = 0; corner < positions.length / 3; corner++) {
    const at = 3 * Math.floor(corner / (positions.length / colors.length));
    color.setRGB(colors[at] / 255, colors[at + 1] / 255, colors[at + 2] / 255, THREE.SRGBColorSpace);
    color.toArray(each, 3 * corner);
  }
  drawn.geometry.setAttribute("color", new THREE.BufferAttribute(each, 3));
}

class Helper extends THREE.Group {
  constructor() {
    super();
    helpers.add(this);
  }

  /** Frees its memory on the graphics card. */
  dispose() {
    for (const { geometry, material } of /** @type {THREE.Mesh<THREE.BufferGeometry, THREE.Material>[]} */ (
      this.children
    )) {
      geometry.dispose();
      material.dispose();
    }
  }
}

/** Shows a navmesh, with its obstacles and links. */
export class NavMeshHelper extends Helper {
  mesh = new THREE.Mesh(
    undefined,
    new THREE.MeshBasicMaterial({ ...DECAL, vertexColors: true, opacity: 0.5, side: THREE.DoubleSide }),
  );
  lines = new THREE.LineSegments(undefined, new THREE.LineBasicMaterial({ vertexColors: true }));

  /** @param {Nav} nav @param {string[]} [layers] As `Nav.draw` takes them. */
  constructor(nav, layers) {
    super();
    this.layerNames = layers;
    this.add(this.mesh, this.lines).update(nav);
  }

  /** Shows a later state. @param {Nav} nav */
  update(nav) {
    const drawing = nav.draw(this.layerNames);
    reshape(this.mesh, drawing.triangles, drawing.triangleColors);
    reshape(this.lines, drawing.lines, drawing.lineColors);
    // Lines take no polygon offset.
    this.lines.position.y = 0.01 * nav.agentSize.height;
  }
}

/** Shows a route, also where it is behind something. */
export class RouteHelper extends Helper {
  line = new THREE.Line(undefined, new THREE.LineBasicMaterial({ ...DECAL, color: 0xffd640, depthTest: false }));

  /** @param {Route} [route] */
  constructor(route) {
    super();
    this.line.renderOrder = 1;
    this.add(this.line).update(route);
  }

  /** Shows another, or none. @param {Route} [route] */
  update(route) {
    const arcs = new Map(route?.links.map(({ point, arc }) => [point, arc]));
    const points = route?.points.flatMap((point, at) => arcs.get(at) ?? [point]) ?? [];
    reshape(this.line, Float32Array.from(points.flat()));
  }
}

/** Shows each agent of a crowd as a cylinder of its size. */
export class CrowdHelper extends Helper {
  bodies = new THREE.InstancedMesh(
    new THREE.CylinderGeometry(1, 1, 1, 16).translate(0, 0.5, 0),
    new THREE.MeshLambertMaterial({ color: 0xff7043, emissive: 0x552211 }),
    1,
  );

  /** @param {Crowd} crowd */
  constructor(crowd) {
    super();
    this.crowd = crowd;
    this.add(this.bodies).update();
  }

  /** Call it after each tick. */
  update() {
    const [{ bodies }, { ids, positions }, matrix] = [this, this.crowd, new THREE.Matrix4()];
    if (ids.length > bodies.instanceMatrix.count) {
      bodies.dispose();
      bodies.instanceMatrix = new THREE.InstancedBufferAttribute(new Float32Array(2 * 16 * ids.length), 16);
    }
    ids.forEach((id, at) => {
      const { radius = 0, height = 0 } = this.crowd.agentSettings(id);
      matrix.makeScale(radius, height, radius).setPosition(new THREE.Vector3().fromArray(positions, 3 * at));
      bodies.setMatrixAt(at, matrix);
    });
    bodies.count = ids.length;
    bodies.instanceMatrix.needsUpdate = true;
    bodies.computeBoundingSphere();
  }
}
