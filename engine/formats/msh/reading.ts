import { MeshFile } from "../mesh_file.ts";
import type { GmshType } from "./cell_types.ts";
import { type Cursor, damaged, type Records } from "./cursor.ts";

export interface PhysicalGroup {
  name: string;
  readonly cells: number[];
}

/** Reads the body of a section, between its `$Name` and `$EndName` lines. */
export type SectionReaders = Record<string, () => void>;

/** What both versions of the format build. */
export class MshReading {
  readonly mesh: MeshFile;
  readonly groups = new Map<string, PhysicalGroup>();
  /** The node indices of the element that was read last, in Abaqus order. */
  readonly nodes = new Int32Array(20);
  /** The faces of the entities that every group holds reversed. Version 2.2 writes those already turned over. */
  readonly turned: number[] = [];
  /** Whether the file lists a volume among the entities of its geometry. */
  hasVolumes = false;
  /** Where the record that is being read starts. */
  place = 0;
  readonly #asWritten = new Int32Array(20);

  constructor(readonly cursor: Cursor, readonly records: Records) {
    this.mesh = new MeshFile((offset) => cursor.originOf(offset));
  }

  /** Calls `read` for each of `count` records. Each record takes room, so a false count meets the end of the file. */
  repeat(count: number, read: (index: number) => void): void {
    for (let index = 0; index < count; index++) {
      this.place = this.cursor.offset;
      read(index);
    }
  }

  /** A tag is negative where the group holds an entity reversed. An unnamed group is named as in Gmsh's own decks. */
  group(dimension: number, signedTag: number): PhysicalGroup {
    const tag = Math.abs(signedTag);
    const key = `${dimension} ${tag}`;
    let group = this.groups.get(key);
    if (!group) {
      group = { name: `Physical${["Point", "Line", "Surface", "Volume"][dimension]}${tag}`, cells: [] };
      this.groups.set(key, group);
    }
    return group;
  }

  readNode(tag: number): void {
    const { records } = this;
    const x = records.real();
    const y = records.real();
    const z = records.real();
    if (!Number.isFinite(x + y + z)) throw damaged(`Node ${tag} has a coordinate that is not a number`);
    this.mesh.addNode(tag, x, y, z);
  }

  /** Fills `nodes` from the rest of an element's record. */
  readNodesOf(element: number, { nodeCount, order }: GmshType): void {
    for (let k = 0; k < nodeCount; k++) {
      const tag = this.records.size();
      this.#asWritten[k] = this.mesh.nodeIds.find(tag);
      if (this.#asWritten[k] < 0) throw damaged(`Element ${element} has node ${tag}, which the file does not list`);
    }
    this.records.endRow();
    for (let k = 0; k < nodeCount; k++) this.nodes[k] = this.#asWritten[order ? order[k] : k];
  }

  skipReals(count: number): void {
    for (let k = 0; k < count; k++) this.records.real();
  }
}
