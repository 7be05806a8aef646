// A client that predicts its own moves, and a stand-in for its server. Serve this folder after
// `npm install walkable-*.tgz`, and open predict.html.

import { bake } from "walkable-navmesh";
import { open } from "walkable-navmesh/query";

const PIXELS_PER_METER = 30;
const STRIDE = 0.15;
const KEYS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const START = [4, 0, 10];
const PILLAR = { base: [11, 0, 10.5], radius: 3 };

const room = { vertices: [0, 0, 0, 0, 0, 20, 20, 0, 20, 20, 0, 0], triangles: [0, 1, 2, 0, 2, 3] };
const editor = (await bake(room)).edit();
editor.setCylinder(1, PILLAR.base, PILLAR.radius, 3);
editor.update();
const server = { nav: editor.nav, mover: editor.nav.mover(START) };

// A real client needs only the small entry, and the .nav that its server has.
const nav = await open(server.nav.toBytes());
const player = nav.mover(START);

const held = new Set();
let answered = 0;
let wrong = 0;
addEventListener("keydown", (event) => event.key in KEYS && (held.add(event.key), event.preventDefault()));
addEventListener("keyup", (event) => held.delete(event.key));

function step() {
  const along = (axis) => [...held].reduce((sum, key) => sum + KEYS[key][axis] * STRIDE, 0);
  const by = [along(0), 0, along(1)];
  nav.slide(player, by);
  const predicted = player.position;
  setTimeout(() => {
    server.nav.slide(server.mover, by);
    answered += 1;
    if (server.mover.position.some((value, axis) => !Object.is(value, predicted[axis]))) wrong += 1;
  }, 300);
}

function draw() {
  const pen = document.querySelector("canvas").getContext("2d");
  const circle = ([x, , z], radius, color, paint) => {
    pen.beginPath();
    pen.arc(x * PIXELS_PER_METER, z * PIXELS_PER_METER, radius * PIXELS_PER_METER, 0, 2 * Math.PI);
    pen.fillStyle = pen.strokeStyle = color;
    pen[paint]();
  };
  pen.lineWidth = 3;
  pen.fillStyle = "#e8edf2";
  pen.fillRect(0, 0, pen.canvas.width, pen.canvas.height);
  circle(PILLAR.base, PILLAR.radius, "#8a94a0", "fill");
  circle(player.position, 0.6, "#1f7ae0", "fill");
  circle(server.mover.position, 0.6, "#f08a24", "stroke");
  document.querySelector("#tally").textContent = `${answered} moves, of which ${wrong} differed in any bit`;
}

setInterval(() => {
  if (held.size > 0) step();
  draw();
}, 1000 / 30);
