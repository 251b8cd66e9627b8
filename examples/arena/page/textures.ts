// The few textures that the arena has, painted when the page starts.
import { CanvasTexture, SRGBColorSpace, type Texture } from "three";

/** A repeatable number in [0, 1), so that every player sees the same scenery. */
export const scatter = (n: number): number => Math.abs(Math.sin(n * 91.7) * 4375.85) % 1;

/** `draw` works in a unit square. */
function paint(pixels: number, draw: (pen: CanvasRenderingContext2D) => void): Texture {
  const canvas = Object.assign(document.createElement("canvas"), { width: pixels, height: pixels });
  const pen = canvas.getContext("2d");
  if (!pen) throw new Error("this browser gives no 2D canvas");
  pen.scale(pixels, pixels);
  draw(pen);
  const texture = new CanvasTexture(canvas);
  texture.colorSpace = SRGBColorSpace;
  texture.anisotropy = 8;
  return texture;
}

function fill(pen: CanvasRenderingContext2D, style: string | CanvasGradient, inset = 0): void {
  pen.fillStyle = style;
  pen.fillRect(inset, inset, 1 - 2 * inset, 1 - 2 * inset);
}

/** In greys, which each instance's colour multiplies. */
export const crateTexture = (): Texture =>
  paint(128, (pen) => {
    fill(pen, "#ffffff");
    fill(pen, "#b8a9a2", 0.14);
    fill(pen, "#e2d9d2", 0.17);
    pen.strokeStyle = "#ffffff";
    pen.lineWidth = 0.13;
    pen.beginPath();
    pen.moveTo(0.1, 0.9);
    pen.lineTo(0.9, 0.1);
    pen.stroke();
  });

/** A band and two caps, so that rolling shows. */
export const ballTexture = (colour: string): Texture =>
  paint(256, (pen) => {
    fill(pen, colour);
    pen.fillStyle = "#1d1b45";
    pen.fillRect(0, 0.43, 1, 0.14);
    pen.fillStyle = "#ffffff";
    pen.fillRect(0, 0.46, 1, 0.08);
    pen.fillRect(0, 0, 1, 0.09);
    pen.fillRect(0, 0.91, 1, 0.09);
  });

export const floorTexture = (pixels: number): Texture =>
  paint(pixels, (pen) => {
    const glow = pen.createRadialGradient(0.5, 0.5, 0.05, 0.5, 0.5, 0.7);
    glow.addColorStop(0, "#7f8dc4");
    glow.addColorStop(1, "#59649f");
    fill(pen, glow);
    const tiles = 12;
    pen.lineWidth = 0.0012;
    pen.strokeStyle = "#20245566";
    pen.fillStyle = "#ffffff09";
    for (let x = 0; x < tiles; x++) {
      for (let y = 0; y < tiles; y++) {
        if ((x + y) % 2 === 0) pen.fillRect(x / tiles, y / tiles, 1 / tiles, 1 / tiles);
        pen.strokeRect(x / tiles, y / tiles, 1 / tiles, 1 / tiles);
      }
    }
    const ring = (radius: number) => {
      pen.beginPath();
      pen.arc(0.5, 0.5, radius, 0, 2 * Math.PI);
    };
    ring(0.118);
    pen.fillStyle = "#4a528c";
    pen.fill();
    pen.lineWidth = 0.005;
    pen.strokeStyle = "#ffb36b";
    pen.stroke();
    ring(0.255);
    pen.lineWidth = 0.003;
    pen.strokeStyle = "#ffffff38";
    pen.setLineDash([0.02, 0.0134]);
    pen.stroke();
    pen.setLineDash([]);
    pen.strokeRect(0.022, 0.022, 0.956, 0.956);
  });

export const stripeTexture = (): Texture =>
  paint(256, (pen) => {
    fill(pen, "#fff4e6");
    pen.fillStyle = "#ff6b4a";
    for (let stripe = 0; stripe < 9; stripe += 2) pen.fillRect(stripe / 9, 0, 1 / 9, 1);
  });

export const skyTexture = (): Texture =>
  paint(512, (pen) => {
    const dusk = pen.createLinearGradient(0.35, 0, 0.65, 1);
    dusk.addColorStop(0, "#ffb48a");
    dusk.addColorStop(0.3, "#d9729a");
    dusk.addColorStop(0.65, "#62449a");
    dusk.addColorStop(1, "#23205c");
    fill(pen, dusk);
    // Banks of cloud far below, each a row of flattened puffs.
    pen.scale(1, 0.45);
    for (let i = 0; i < 90; i++) {
      const bank = i % 9;
      const x = scatter(bank + 1) + 0.3 * (scatter(i + 20) - 0.5);
      const y = 0.1 + bank / 4 + 0.12 * scatter(i + 40);
      const puff = pen.createRadialGradient(x, y, 0, x, y, 0.04 + 0.07 * scatter(i + 60));
      puff.addColorStop(0, `rgb(255 226 214 / ${0.2 - bank * 0.02})`);
      puff.addColorStop(1, "rgb(255 226 214 / 0)");
      pen.fillStyle = puff;
      pen.fillRect(x - 0.11, y - 0.11, 0.22, 0.22);
    }
  });
