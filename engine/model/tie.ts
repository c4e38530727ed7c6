// A bond between meshes that share no nodes, as plain data.

/** What a tie joins. Once it is in the model, its lists hold only what found a partner. */
export interface TieSides {
  /** Faces. The top of a wall stands for both of its sides. */
  readonly on: readonly number[];
  readonly to: readonly number[];
  /** Edges of walls, by their keys. */
  readonly onEdges: readonly number[];
  readonly toEdges: readonly number[];
  /** Nodes that are tied one by one. */
  readonly onNodes: readonly number[];
  /** The greatest distance that is tied. By default it follows from the sizes of the faces. */
  readonly gap?: number;
}

export interface Tie extends TieSides {
  readonly kind: "tie";
  /** The nodes of both sides. */
  readonly nodes: readonly number[];
}
