import type { Boundary } from "../boundary.ts";
import type { BodySize } from "../properties.ts";

export interface Shaped {
  boundary: Boundary;
  size: BodySize;
}

export interface BodyPart {
  /** Its own name, and then those that it shares, without the body's. The only solid of a design has none. */
  names: string[];
  /** The names of the faces that it had in its file. */
  faceNames: string[];
  /** True if the body has not united it with another part. */
  isAlone: boolean;
  /** Its solid, which is worked out on first use. There is none if it has been cut away. */
  shape(): Promise<Shaped | undefined>;
}

export interface Assembly {
  parts: BodyPart[];
  /** Parts that are this many millimetres apart touch. It is missing if they meet at edges and corners at most. */
  tolerance?: number;
  /** The length of a millimetre in the body's coordinates. */
  millimetre: number;
  /** The warning for a command that takes the parts as one body. It says which of them that bonds. */
  fusion?: string;
}
