import { Color, DoubleSide, ShaderMaterial } from "three";

/** The contour bands from least to greatest, as sRGB: blue through a pale yellow to red. */
export const BANDS: string[] = [
  "#4257b8",
  "#4079d4",
  "#3f9cdc",
  "#43bcd2",
  "#55cdb0",
  "#8bdb84",
  "#c6e463",
  "#f3dc52",
  "#fbb540",
  "#f68635",
  "#e4532e",
  "#b9202b",
];

/** The level of a vertex that has no value. It is so low that all of a triangle with such a vertex is neutral. */
export const NO_LEVEL = -1000;

/** The factor on the motion, which every material but the undeformed outline's shares. */
export const exaggeration = { value: 0 };

const VERTEX_SHADER = `
  uniform float exaggeration;
  attribute vec3 motion;
  attribute vec2 level;
  varying vec2 vLevel;
  varying vec3 vEye;
  void main() {
    vec4 eye = modelViewMatrix * vec4(position + exaggeration * motion, 1.0);
    vLevel = level;
    vEye = eye.xyz;
    gl_Position = projectionMatrix * eye;
  }`;

// The light stays mild, so that a band can be matched to the legend on any face.
const SURFACE_SHADER = `
  uniform vec3 bands[${BANDS.length}];
  varying vec2 vLevel;
  varying vec3 vEye;
  void main() {
    vec3 normal = normalize(cross(dFdx(vEye), dFdy(vEye)));
    float light = 0.66 + 0.38 * max(dot(normal, normalize(vec3(0.25, 0.6, 0.76))), 0.0);
    float level = gl_FrontFacing ? vLevel.x : vLevel.y;
  int band = clamp(int(level * ${BANDS.length}.0), 0, ${BANDS.length - 1});
    gl_FragColor = vec4(light * (level < -2.0 ? vec3(0.76, 0.79, 0.84) : bands[band]), 1.0);
  }`;

const LINE_SHADER = `
  uniform float alpha;
uniform vec3 ink;
  void main() { gl_FragColor = vec4(ink, alpha); }`;

export function surfaceMaterial(): ShaderMaterial {
  return new ShaderMaterial({
    uniforms: { exaggeration, bands: { value: BANDS.map((band) => new Color(band).convertLinearToSRGB()) } },
    vertexShader: VERTEX_SHADER,
    fragmentShader: SURFACE_SHADER,
    side: DoubleSide,
    polygonOffset: true,
    polygonOffsetFactor: 1,
    polygonOffsetUnits: 1,
  });
}

export function lineMaterial(alpha: number, deforms: boolean, ink = [0.07, 0.1, 0.17]): ShaderMaterial {
  return new ShaderMaterial({
    uniforms: { exaggeration: deforms ? exaggeration : { value: 0 }, alpha: { value: alpha }, ink: { value: ink } },
    vertexShader: VERTEX_SHADER,
    fragmentShader: LINE_SHADER,
    transparent: true,
    depthWrite: false,
  });
}
