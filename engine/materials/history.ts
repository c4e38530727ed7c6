// What a material remembers from one increment to the next. All zeros is the state before any load.

/** An element reads `accepted` and writes all of `trial`, so a failed increment costs nothing to undo. */
export interface ElementHistory {
  readonly accepted: Float64Array;
  readonly trial: Float64Array;
}

/** The numbers with which the history of every element starts. */
export const HISTORY = {
  /** The plastic work so far. */
  work: 0,
  /** The plastic work of the increment, with each point's part weighed by its estimated error as a share of the yield stress. */
  error: 1,
  /** The largest plastic strain that a point has gained in the increment. */
  flow: 2,
  /** The element's own numbers start here. */
  own: 3,
} as const;

/** What a point has done in an increment, per volume. */
export interface PlasticFlow {
  readonly work: number;
  readonly error: number;
  readonly flow: number;
}

/** Starts the sums of an element's response. */
export function startHistory({ accepted, trial }: ElementHistory): void {
  trial[HISTORY.work] = accepted[HISTORY.work];
  trial[HISTORY.error] = trial[HISTORY.flow] = 0;
}

export function addFlow({ trial }: ElementHistory, { work, error, flow }: PlasticFlow, volume: number): void {
  trial[HISTORY.work] += volume * work;
  trial[HISTORY.error] += volume * work * error;
  trial[HISTORY.flow] = Math.max(trial[HISTORY.flow], flow);
}
