/** Three numbers, in the coordinates that the level was baked for. */
export type Point = ArrayLike<number>;
export type Vector = [number, number, number];

/** What any query takes. */
export interface Options {
  /** Paths are the cheapest, by default. With false they are Detour's. */
  best?: boolean;
  /** Paths are the shortest seen from above. It cannot be combined with costs. */
  shortest?: boolean;
  /** Paths follow the ground, by default. With false they have only their corners. */
  followGround?: boolean;
  /** A longer path is "too_far". */
  maxLength?: number;
  /** A point stays on its storey and its side of a wall, by default. */
  preferLevel?: boolean;
  /** A slide ends at the first wall. */
  stopAtWall?: boolean;
  /** Half sizes of the box in which a point is put on the navmesh. */
  extents?: Point;
  /** Ground needs one of these flags. */
  include?: number;
  /** Ground must have none of these flags. */
  exclude?: number;
  /** What a unit of distance costs, by area. */
  costs?: Record<number, number> | Map<number, number>;
  /** Those of the shut doors that may be passed. */
  keys?: readonly number[];
}

export interface DoorOptions {
  /** By how many degrees its box is turned. */
  yaw?: number;
  /** It is shut by default. */
  open?: boolean;
  /** From 1 to 63. */
  key?: number;
}

export interface Route {
  status: "complete" | "partial" | "too_far";
  /** The start, each turn, both ends of each link, and the end. */
  points: Vector[];
  length: number;
  cost: number;
  /** The number of the goal that it reaches. */
  goal?: number;
  links: Crossing[];
  /** Whether it is partial, and loading more may complete it. */
  needsLoading: boolean;
}

/** A link, in the direction in which it is taken. */
export interface Crossing {
  /** In a route, the number of the point where it starts. */
  point?: number;
  kind: "placed" | "drop" | "jump" | "climb";
  /** If it was placed. */
  id?: number;
  /** The way of the feet, from the start to the end. */
  arc: Vector[];
}

/** Where a ray stopped. */
export interface Hit {
  /** How much of the way it got, from 0 to 1. */
  t: number;
  point: Vector;
  normal: Vector;
}

/** An edge of the navmesh. */
export interface Edge {
  distance: number;
  point: Vector;
  normal: Vector;
  /** Only a bake with `ledges` or jumps knows of any. */
  ledge: boolean;
  /** How far down the ground below a ledge is. */
  drop?: number;
  landing?: Vector;
}

export interface Slide {
  outcome: "free" | "slid" | "blocked";
  /** The edges that the mover still pushes against: none, one, or two in a corner. */
  contacts: Edge[];
}

export interface LinkOptions {
  /** How far each end may be from the navmesh; by default the agent's radius. */
  radius?: number;
  bothWays?: boolean;
  area?: number;
  flags?: number;
}

/** The size that is left out is the navmesh's. */
export interface AgentSettings {
  speed: number;
  radius?: number;
  height?: number;
  acceleration?: number;
  priority?: number;
  avoidance?: boolean;
  pushable?: boolean;
  /** It waits on a link for `finishLink`. */
  manualLinks?: boolean;
}

export interface Agent {
  state: "idle" | "planning" | "moving" | "on_link" | "arrived" | "unreachable" | "off_mesh";
  position: Vector;
  velocity: Vector;
  link?: Crossing;
}

export interface Event {
  agent: number;
  kind: "arrived" | "unreachable" | "blocked" | "entered_link" | "left_link" | "lost_ground" | "lost_target";
}

/** A file's contents. */
export type Bytes = Buffer | Blob;
export type Buffer = Uint8Array | ArrayBuffer;

export interface Triangles {
  /** Three numbers for each. */
  vertices: ArrayLike<number>;
  /** Three vertices' numbers for each. Floors run counter-clockwise, seen from above. */
  triangles: ArrayLike<number>;
  /** One for each triangle, where 63 is plain ground and 0 is unwalkable. */
  areas?: ArrayLike<number>;
}

export interface BakeOptions {
  /** The file's contents tell which it is, so this may be left out. */
  format?: "obj" | "gltf" | "glb";
  /** Called with the share that is done. Return `false`, or throw, to stop the bake. */
  onProgress?: (fraction: number) => unknown;
  /** The command line's settings in camel case, such as `preset: "unreal"` or `agent: { rat: [30, 40, 40] }`. */
  [setting: string]: unknown;
}
