/** A node that lies on a wall or a face unloaded is pushed by rounding. Such a share of the peak force is no contact. */
const FAINT = 1e-9;

/** Sums up the force of a wall or a contact over a step. */
export class PushTally {
  readonly totals = { impulse: 0, duration: 0, start: 0, end: 0, peakForce: 0 };

  /** Counts a force as acting at `time` for the time `span`. */
  add(force: number, time: number, span: number): void {
    const { totals } = this;
    totals.impulse += force * span;
    if (!(force > FAINT * totals.peakForce)) return;
    if (totals.duration === 0) totals.start = time;
    totals.end = time;
    totals.duration += span;
    totals.peakForce = Math.max(totals.peakForce, force);
  }
}
