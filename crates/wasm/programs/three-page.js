import * as THREE from "three";
import { CrowdHelper, NavMeshHelper, RouteHelper, bakeObject } from "walkable-navmesh/three";

const stone = new THREE.MeshLambertMaterial({ color: 0x9aa0a6 });
const block = (...size) => new THREE.Mesh(new THREE.BoxGeometry(...size), stone);
const floor = block(40, 1, 30).translateY(-0.5);
const terrace = block(10, 3, 30).translateX(15).translateY(1.5);
const ramp = block(10.5, 0.2, 5).translateX(5).translateY(1.4).translateZ(-9).rotateZ(Math.atan2(3, 10));
const pillars = new THREE.InstancedMesh(new THREE.CylinderGeometry(0.8, 0.8, 5), stone, 5);
for (let at = 0; at < pillars.count; at++) {
  pillars.setMatrixAt(at, new THREE.Matrix4().makeTranslation(-6, 2.5, 5 * at - 10));
}
const level = new THREE.Group().add(floor, terrace, ramp, pillars);

const editor = (await bakeObject(level, { agentRadius: 0.4 })).edit();
let nav = editor.nav;
const crowd = nav.crowd();
for (let at = 0; at < 12; at++) crowd.add(nav, [-16, 0, 1.5 * at - 8], { speed: 6 });

const [ground, route, bodies] = [new NavMeshHelper(nav), new RouteHelper(), new CrowdHelper(crowd)];
const sun = new THREE.DirectionalLight(0xffffff, 2).translateX(-1).translateZ(0.5);
const scene = new THREE.Scene().add(level, ground, route, bodies, sun, new THREE.AmbientLight());
const camera = new THREE.PerspectiveCamera(45, 800 / 500, 1, 200).translateY(32).translateZ(30);
camera.lookAt(0, 0, 0);
const canvas = document.querySelector("canvas");
const renderer = new THREE.WebGLRenderer({ canvas, antialias: true });

canvas.addEventListener("click", ({ offsetX, offsetY, shiftKey }) => {
  const ray = new THREE.Raycaster();
  ray.setFromCamera(new THREE.Vector2((2 * offsetX) / canvas.width - 1, 1 - (2 * offsetY) / canvas.height), camera);
  const point = ray.intersectObject(ground.mesh)[0]?.point;
  if (!point) return;
  if (shiftKey) {
    editor.setCylinder(1, point, 1.5, 2);
    editor.update();
    nav = editor.nav;
    ground.update(nav);
  } else {
    for (const agent of crowd.ids) crowd.setTarget(nav, agent, point);
    route.update(nav.path(crowd.agent(crowd.ids[0]).position, point));
  }
});

let last = 0;
renderer.setAnimationLoop((now) => {
  crowd.tick(nav, THREE.MathUtils.clamp((now - last) / 1000, 0, 0.1));
  last = now;
  bodies.update();
  renderer.render(scene, camera);
  const arrived = crowd.ids.filter((agent) => crowd.agent(agent).state === "arrived").length;
  document.querySelector("#tally").textContent = `${arrived} of ${crowd.ids.length} have arrived`;
});
