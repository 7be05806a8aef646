// Writes the same bytes as crates/requests/examples/digest.rs. Usage: node digest.js yard.obj

import { readFileSync } from "node:fs";
import { bake } from "walkable-navmesh";

const nav = await bake(readFileSync(process.argv[2]), { preset: "unreal", jumpDown: 300 });
const numbers = [];
const crowd = nav.crowd();
for (let seed = 0; seed < 40; seed++) {
  const from = nav.randomPoint(seed);
  const to = nav.randomPoint(seed + 100);
  numbers.push(...nav.path(from, to, { best: seed % 2 === 1 }).points.flat());
  const mover = nav.mover(from);
  for (let step = 0; step < 10; step++) {
    nav.slide(mover, [90, -40, 0]);
    numbers.push(...mover.position);
  }
  crowd.setTarget(nav, crowd.add(nav, from, { speed: 350 }), to);
}
for (let tick = 0; tick < 100; tick++) {
  crowd.tick(nav, 0.0625);
  numbers.push(...crowd.positions);
}
process.stdout.write(Buffer.concat([nav.toBytes(), new Uint8Array(Float32Array.from(numbers).buffer)]));
