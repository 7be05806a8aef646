/** Three numbers, in the coordinates that the level was baked for. */
export type Point = ArrayLike<number> | { x: number; y: number; z: number };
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
  /** Points are on the level's own triangles, by default. With false they have the navmesh's heights. */
  exactGround?: boolean;
  /** The most steps that a search may take. A route that it cuts short is "out_of_budget". */
  budget?: number;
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
  status: "complete" | "partial" | "too_far" | "out_of_budget";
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
  /** Whether the mover's tile had changed, so that it was first placed again. */
  placedAgain: boolean;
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
  /** A number of your own. Requests know the agent by one that is below 2^32. */
  tag?: number;
}

export interface Agent {
  state: "idle" | "planning" | "moving" | "on_link" | "arrived" | "blocked" | "unreachable" | "off_mesh";
  position: Vector;
  velocity: Vector;
  link?: Crossing;
  /** Whether it waits for its turn at a link. */
  isQueuing: boolean;
  isPushed: boolean;
}

/** What an agent has been told to do. It has the fields that its kind has. */
export interface Order {
  kind: "stand" | "drive" | "seek" | "follow" | "keep_range";
  target?: Vector;
  agent?: number;
  stopDistance?: number;
  range?: [number, number];
  velocity?: Vector;
}

export interface Event {
  agent: number;
  kind:
    | "arrived"
    | "unreachable"
    | "blocked"
    | "entered_link"
    | "left_link"
    | "lost_ground"
    | "lost_target"
    | "displaced"
    | "collided";
  /** In a collision, with whom. */
  other?: number;
}

/** The body that a navmesh is for. */
export interface Size {
  radius: number;
  height: number;
  climb: number;
}

export interface CheckedMove {
  allowed: boolean;
  /** Where the character may be: at the end of its move, or as far as a slide gets. */
  point: Vector;
}

/** A polygon's number is its place in these lists, which holds for one state of the navmesh. */
export interface Polygons {
  /** The corners of each polygon in turn, three numbers for each. */
  vertices: Float32Array;
  /** Where each polygon's corners start among those, and at last how many there are. */
  starts: Uint32Array;
  /** For each corner, the polygon beyond the edge to the next corner, or -1 at a wall. */
  neighbors: Int32Array;
  areas: Uint8Array;
  flags: Uint16Array;
  /** Each polygon's island. No route leads from one island to another. */
  islands: Uint32Array;
  /** The triangles that give the polygons their heights, nine numbers for each. */
  triangles: Float32Array;
  trianglePolygons: Uint32Array;
}

/** Nine numbers for each triangle and six for each line, and for each its red, green and blue. */
export interface Drawing {
  triangles: Float32Array;
  triangleColors: Uint8Array;
  lines: Float32Array;
  lineColors: Uint8Array;
}

/** Its columns run along the first of your two level axes, and its rows along the second. */
export interface TopDown {
  /** The center of the first cell, on those two axes. */
  origin: [number, number];
  columns: number;
  rows: number;
  /** Row by row, the height of the top floor at each cell's center, or NaN where there is none. */
  heights: Float32Array;
}

export interface Findings {
  /** Worst first. One with no agent is about the level. */
  findings: { kind: string; message: string; at: Vector; agent?: string; isOnTrip: boolean }[];
  /** How many narrow places were not tried, to keep the check short. */
  untried: number;
}

/** Where the WebAssembly module comes from. */
export type Source = string | URL | Buffer | Response | WebAssembly.Module;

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

/** A shape with a transform, in your own coordinates. All but meshes and heightmaps are solid. */
export interface Collider {
  shape: "box" | "sphere" | "capsule" | "cylinder" | "convex_hull" | "mesh" | "heightmap";
  /** Of a box. */
  halfExtents?: Point;
  /** Of a round shape. */
  radius?: number;
  /** Of a cylinder, or of a capsule with its caps. */
  height?: number;
  /** Of a convex hull or a mesh: three numbers for each. */
  vertices?: ArrayLike<number>;
  /** Of a mesh: three vertices' numbers for each. */
  triangles?: ArrayLike<number>;
  /** Of a heightmap, row by row. */
  heights?: ArrayLike<number>;
  /** How many heights a row has. */
  columns?: number;
  /** Between columns, and between rows. */
  spacing?: readonly [number, number];
  /** For each square between four heights, whether it is a hole. */
  holes?: ArrayLike<number | boolean>;
  /** Of its middle, or of a heightmap's first point. */
  position?: Point;
  /** A quaternion: x, y, z and w. */
  rotation?: ArrayLike<number>;
  scale?: Point;
  /** Applies after those: 16 numbers, column by column. */
  matrix?: ArrayLike<number>;
  /** From 1 to 62, or 0 for unwalkable. */
  area?: number;
}

export interface BakeOptions {
  /** Shapes that are part of the level, beside its file or its triangles. */
  colliders?: readonly Collider[];
  /** The file's contents tell which it is, so this may be left out. */
  format?: "obj" | "gltf" | "glb";
  /** Called with the share that is done. Return `false`, or throw, to stop the bake. */
  onProgress?: (fraction: number) => unknown;
  /** Each with the fields of the request `add_link`. */
  links?: readonly Record<string, unknown>[];
  /** Each with the fields of the request `add_obstacle`. */
  obstacles?: readonly Record<string, unknown>[];
  /** Each gives an area to the ground within an outline and between two heights. */
  volumes?: readonly { points: readonly Point[]; bottom: number; top: number; area: number }[];
  /** The command line's settings in camel case, such as `preset: "unreal"` or `agent: { rat: [30, 40, 40] }`. */
  [setting: string]: unknown;
}
