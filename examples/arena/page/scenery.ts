// The level's fixed bodies, drawn from their shapes, and the decoration around them.
import type { Geometry } from "retick";
import {
  BoxGeometry,
  CapsuleGeometry,
  Color,
  Group,
  InstancedMesh,
  Matrix4,
  Mesh,
  MeshBasicMaterial,
  MeshLambertMaterial,
  MeshStandardMaterial,
  type Object3D,
} from "three";
import { RoundedBoxGeometry } from "three/addons/geometries/RoundedBoxGeometry.js";
import type { Quality } from "./stage.ts";
import { floorTexture, scatter, stripeTexture } from "./textures.ts";

/** Columns of rock that hang under the platform, longest in the middle. */
function underside(width: number, top: number): Object3D {
  const across = 14;
  const pitch = (width - 1) / across;
  const rock = new InstancedMesh(new BoxGeometry(), new MeshLambertMaterial(), across * across);
  for (let i = 0; i < rock.count; i++) {
    const x = (i % across) - (across - 1) / 2;
    const z = Math.floor(i / across) - (across - 1) / 2;
    const inward = (across - 1) / 2 - Math.max(Math.abs(x), Math.abs(z));
    const depth = 0.6 + inward * 3.4 + scatter(i) * 3.2;
    const place = new Matrix4().makeScale(pitch * 0.97, depth, pitch * 0.97);
    rock.setMatrixAt(i, place.setPosition(x * pitch, top - depth / 2, z * pitch));
    rock.setColorAt(i, new Color("#6a5c9e").lerp(new Color("#9678b4"), scatter(i + 0.5)));
  }
  return rock;
}

function platform(width: number, height: number, quality: Quality): Object3D {
  const side = new MeshLambertMaterial({ color: "#5d5c9c" });
  const top = new MeshLambertMaterial({ map: floorTexture(quality === "high" ? 2048 : 256) });
  const slab = new Mesh(new BoxGeometry(width, height, width), [side, side, top, side, side, side]);
  slab.receiveShadow = true;
  const rim = new Mesh(
    new BoxGeometry(width + 0.3, 0.22, width + 0.3),
    new MeshBasicMaterial({ color: "#ffc58a", toneMapped: false }),
  );
  rim.position.y = height / 2 - 0.14;
  return new Group().add(slab, rim, underside(width, -height / 2));
}

/** The mark of things that bounce a ball. */
function striped(rotation: number): MeshStandardMaterial {
  const map = Object.assign(stripeTexture(), { rotation });
  map.center.set(0.5, 0.5);
  return new MeshStandardMaterial({ map, roughness: 0.45 });
}

function solid(mesh: Mesh): Mesh {
  mesh.castShadow = true;
  mesh.receiveShadow = true;
  return mesh;
}

/** For a body that is no crate, ball or shot: the platform, the sweeper or a bumper. */
export function fixture(shape: Geometry, quality: Quality): Object3D {
  if (shape.type === "box") {
    const [x, y, z] = shape.halfExtents;
    if (x === z) return platform(2 * x, 2 * y, quality);
    return solid(new Mesh(new RoundedBoxGeometry(2 * x, 2 * y, 2 * z, 2, 0.12), striped(0)));
  }
  if (shape.type !== "capsule" && shape.type !== "sphere") {
    throw new Error(`the arena has no fixture that is a ${shape.type}`);
  }
  const length = shape.type === "capsule" ? 2 * shape.halfHeight : 0;
  return solid(new Mesh(new CapsuleGeometry(shape.radius, length, 6, 20), striped(Math.PI / 2)));
}
