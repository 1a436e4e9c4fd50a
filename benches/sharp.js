// What photos.py asks of sharp. PHOTOS holds a folder for each photo, with photo.jpg in it.
//
//   generate PHOTOS COUNT                    writes seeded photos
//   resize PHOTOS OUTPUT SETTINGS_AS_JSON    copies each photo, and makes its widths
//   sizes FILE...                            prints each one's upright width and height, as JSON
import { copyFile, mkdir, readdir } from "node:fs/promises";
import { createRequire } from "node:module";
import path from "node:path";

/** @type {typeof import("../tests/node_modules/sharp")} */
const sharp = createRequire(new URL("../tests/", import.meta.url))("sharp");

/** @typedef {{ widths: number[], quality: number, effort: number, decodeOnce: boolean }} Settings */

const PHOTO = "photo.jpg";
const [WIDTH, HEIGHT] = [4000, 3000];

/**
 * Numbers from 0 to 1, by xorshift.
 * @param {number} seed
 */
function seeded(seed) {
  let state = Math.imul(seed + 1, 0x9e3779b1);
  return () => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) / 2 ** 32;
  };
}

/**
 * A smooth sky over overlapping discs of all sizes, which have edges much as nature has them.
 * Each disc has its own amount of texture, and everything has a sensor's grain.
 * @param {() => number} random
 * @returns {Uint8ClampedArray} Red, green and blue, row by row.
 */
function scene(random) {
  const TILE = 512;
  const noise = Float32Array.from({ length: TILE * TILE }, () => random() + random() - 1);
  /** @type {(x: number, y: number) => number} */
  const noiseAt = (x, y) => noise[(y % TILE) * TILE + (x % TILE)];
  const colour = () => {
    const light = 40 + 160 * random();
    return [0, 1, 2].map(() => light + 50 * (random() - 0.5));
  };

  const surfaces = [{ colour: colour(), texture: 0 }];
  const surfaceAt = new Uint16Array(WIDTH * HEIGHT);
  const horizon = HEIGHT * (0.2 + 0.3 * random());
  for (let number = 1; number <= 4000; number++) {
    surfaces.push({ colour: colour(), texture: 18 * random() ** 3 });
    const radius = 700 / Math.sqrt(number);
    const [middleX, middleY] = [WIDTH * random(), horizon + (HEIGHT - horizon) * random()];
    const bottom = Math.min(HEIGHT, middleY + radius);
    for (let y = Math.max(0, Math.ceil(middleY - radius)); y < bottom; y++) {
      const half = Math.sqrt(radius ** 2 - (y - middleY) ** 2);
      const [left, right] = [Math.max(0, middleX - half), Math.min(WIDTH, middleX + half)];
      surfaceAt.fill(number, y * WIDTH + left, y * WIDTH + right);
    }
  }

  const pixels = new Uint8ClampedArray(WIDTH * HEIGHT * 3);
  for (let y = 0, at = 0; y < HEIGHT; y++) {
    for (let x = 0; x < WIDTH; x++, at++) {
      const { colour, texture } = surfaces[surfaceAt[at]];
      const pattern = noiseAt(x >> 1, y >> 1) + noiseAt(x >> 2, y >> 2) + noiseAt(x >> 4, y >> 3);
      const light = x / 200 - y / 100 + texture * pattern + 10 * (random() - 0.5);
      for (let band = 0; band < 3; band++) pixels[3 * at + band] = colour[band] + light;
    }
  }
  return pixels;
}

/**
 * Every fourth photo is stored on its side, as a phone stores a portrait.
 * @param {string} photos
 * @param {number} count
 */
async function generate(photos, count) {
  for (let number = 0; number < count; number++) {
    const folder = path.join(photos, `photo-${number}`);
    await mkdir(folder, { recursive: true });
    await sharp(scene(seeded(number)), { raw: { width: WIDTH, height: HEIGHT, channels: 3 } })
      .withMetadata({ orientation: number % 4 === 3 ? 6 : 1 })
      .jpeg({ quality: 92 })
      .toFile(path.join(folder, PHOTO));
  }
}

/**
 * @param {string} source
 * @param {string} target
 * @param {Settings} settings
 */
async function resize(source, target, { widths, quality, effort, decodeOnce }) {
  await mkdir(path.dirname(target), { recursive: true });
  await copyFile(source, target);
  let open = () => sharp(source).autoOrient();
  if (decodeOnce) {
    const widest = open().resize(Math.max(...widths));
    const { data, info } = await widest.raw().toBuffer({ resolveWithObject: true });
    open = () => sharp(data, { raw: info });
  }
  await Promise.all(
    widths.map((width) =>
      open().resize(width).webp({ quality, effort }).toFile(`${target}.${width}w.webp`),
    ),
  );
}

/** @param {string} file */
async function uprightSize(file) {
  const { width, height } = (await sharp(file).metadata()).autoOrient;
  return [width, height];
}

const [command, ...args] = process.argv.slice(2);
if (command === "generate") {
  await generate(args[0], Number(args[1]));
} else if (command === "resize") {
  const [photos, output, settings] = args;
  const files = (await readdir(photos)).map((folder) => path.join(folder, PHOTO));
  await Promise.all(
    files.map((file) =>
      resize(path.join(photos, file), path.join(output, file), JSON.parse(settings)),
    ),
  );
} else if (command === "sizes") {
  console.log(JSON.stringify(await Promise.all(args.map(uprightSize))));
} else {
  throw new Error(`unknown command: ${command}`);
}
