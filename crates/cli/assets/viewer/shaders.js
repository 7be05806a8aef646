// The programs that run on the graphics card. Colors arrive as numbers from 0 to 255.

const COMMON = `#version 300 es
precision highp float;
uniform vec3 eye;
uniform mat3 view;
uniform vec4 lens;
uniform float lift;
uniform float cut;
uniform vec3 sunCenter;
uniform mat3 sunView;
uniform float sunReach;

// Nearer by the lift, which changes what hides a point but not where it is seen.
vec4 project(vec3 point) {
  vec3 seen = (point - eye) * view;
  float depth = -seen.z, near = lens.z, far = lens.w;
  float lifted = depth - min(lift * (1.0 + depth / far), max(depth - near, 0.0) * 0.25);
  float ratio = lifted == depth ? 1.0 : depth / lifted;
  return vec4(seen.xy * lens.xy, ((far + near) * lifted - 2.0 * far * near) / (far - near) * ratio, depth);
}

vec3 projectForSun(vec3 point) {
  return (point - sunCenter) * sunView * vec3(1, 1, -1) / sunReach;
}
`;

/** @param {string} position */
const faceVertex = (position) => `${COMMON}
layout(location = 0) in vec3 point;
layout(location = 1) in vec4 look;
out vec3 fromEye;
flat out vec3 color;
void main() {
  fromEye = point - eye;
  color = look.rgb / 255.0;
  gl_Position = ${position};
}`;

export const SHADOWS = [
  faceVertex("vec4(projectForSun(point), 1)"),
  `${COMMON}
in vec3 fromEye;
void main() {
  // A ceiling is not drawn from above, so it casts no shadow either.
  float up = normalize(cross(dFdx(fromEye), dFdy(fromEye))).y * (gl_FrontFacing ? 1.0 : -1.0);
  if (fromEye.y + eye.y > cut || up < -0.5) discard;
}`,
];

export const FACES = [
  faceVertex("project(point)"),
  `${COMMON}
uniform highp sampler2DShadow shadows;
uniform float tallness;
in vec3 fromEye;
flat in vec3 color;
out vec4 result;
void main() {
  vec3 normal = normalize(cross(dFdx(fromEye), dFdy(fromEye))), point = fromEye + eye;
  if (point.y > cut) discard;
  float texel = 2.0 * sunReach / float(textureSize(shadows, 0).x), facing = dot(normal, sunView[2]);
  float sunlit = texture(shadows, projectForSun(point + normal * texel * 2.0) * 0.5 + 0.5) * smoothstep(0.0, 0.25, facing);
  // Higher is lighter, which tells floors apart from above.
  float height = 1.0 + 0.24 * clamp((point.y - sunCenter.y) / tallness, -0.5, 0.5);
  result = vec4(color * height * (0.76 + 0.28 * facing) * (0.72 + 0.28 * sunlit), 1);
}`,
];

// WebGL's own lines are one pixel wide, so each is a rectangle with its ends rounded off.
export const LINES = [
  `${COMMON}
uniform vec3 screen;
uniform float cellSize;
layout(location = 0) in vec3 start;
layout(location = 1) in vec4 look;
layout(location = 2) in vec3 end;
out vec2 within;
out float height;
flat out vec3 shape;
flat out vec3 color;
const vec2 CORNERS[4] = vec2[](vec2(0, -1), vec2(1, -1), vec2(0, 1), vec2(1, 1));
void main() {
  vec2 corner = CORNERS[gl_VertexID % 4];
  vec2 ahead = vec2(dot(eye - start, view[2]), dot(eye - end, view[2])) - lens.z * 1.01;
  if (max(ahead.x, ahead.y) <= 0.0) {
    gl_Position = vec4(2, 2, 2, 1);
    return;
  }
  vec3 first = ahead.x < 0.0 ? mix(start, end, ahead.x / (ahead.x - ahead.y)) : start;
  vec3 last = ahead.y < 0.0 ? mix(end, start, ahead.y / (ahead.y - ahead.x)) : end;
  vec4 a = project(first), b = project(last), own = corner.x == 0.0 ? a : b;
  vec2 span = (b.xy / b.w - a.xy / a.w) * screen.xy / 2.0;
  vec2 along = length(span) > 1e-3 ? normalize(span) : vec2(1, 0);
  // Edges thin out with distance, or they would cover the ground.
  float cellPixels = cellSize * lens.y / own.w * screen.y / 2.0 / screen.z;
  float width = look.a * screen.z * (look.a > 2.0 ? 1.0 : clamp(cellPixels / 3.0, 0.2, 1.0));
  float radius = max(width, 1.0) / 2.0;
  vec2 outward = vec2(corner.x * 2.0 - 1.0, corner.y) * (radius + 0.5);
  within = outward + vec2(corner.x * length(span), 0);
  shape = vec3(length(span), radius, min(width, 1.0));
  height = (corner.x == 0.0 ? first : last).y;
  color = look.rgb / 255.0;
  vec2 offset = along * outward.x + vec2(-along.y, along.x) * outward.y;
  gl_Position = vec4(own.xyz / own.w + vec3(offset * 2.0 / screen.xy, 0), 1);
}`,
  `${COMMON}
uniform float opacity;
in vec2 within;
in float height;
flat in vec3 shape;
flat in vec3 color;
out vec4 result;
void main() {
  if (height > cut) discard;
  float away = length(within - vec2(clamp(within.x, 0.0, shape.x), 0));
  result = vec4(color, clamp(shape.y + 0.5 - away, 0.0, 1.0) * shape.z * opacity);
}`,
];
