/** Disjoint groups of the numbers under a count. A group is known by its least member. */
export class Groups {
  readonly #parent: Int32Array;

  constructor(count: number) {
    this.#parent = new Int32Array(count);
    for (let member = 0; member < count; member++) this.#parent[member] = member;
  }

  of(member: number): number {
    const parent = this.#parent;
    for (; parent[member] !== member; member = parent[member]) parent[member] = parent[parent[member]];
    return member;
  }

  unite(a: number, b: number): void {
    const first = this.of(a);
    const second = this.of(b);
    this.#parent[Math.max(first, second)] = Math.min(first, second);
  }

  uniteAll(members: ArrayLike<number>): void {
    for (let k = 1; k < members.length; k++) this.unite(members[0], members[k]);
  }
}
