// Version 4.1. Nodes and elements come in a block per entity of the geometry, and the entities carry the groups.
import { gmshType } from "./cell_types.ts";
import { damaged } from "./cursor.ts";
import type { MshReading, PhysicalGroup, SectionReaders } from "./reading.ts";

export function version4Sections(reading: MshReading): SectionReaders {
  const { records, mesh } = reading;
  const groupsOfEntities = new Map<string, PhysicalGroup[]>();

  const reversedEntities = new Set<string>();
  const readList = (): number[] => {
    const list: number[] = [];
    for (let left = records.size(); left > 0; left--) list.push(records.integer());
    return list;
  };

  const readSizes = (): number[] => {
    const sizes = [records.size(), records.size(), records.size(), records.size()];
    records.endRow();
    return sizes;
  };

  /** Reads a partitioned entity's parent and partitions, and returns the parent's dimension. */
  const readParent = (): number => {
    const dimension = records.integer();
    records.integer();
    readList();
    return dimension;
  };

  const readEntities = (partitioned: boolean): void =>
    readSizes().forEach((count, dimension) =>
      reading.repeat(count, () => {
        const tag = records.integer();
        // A boundary between partitions may carry the groups of the entity that it cuts, to which it does not belong.
        const isCut = partitioned && readParent() !== dimension;
        reading.skipReals(dimension === 0 ? 3 : 6);
        const physicals = readList();
        if (dimension > 0) readList();
        records.endRow();
        reading.hasVolumes ||= dimension === 3;
        if (dimension === 2 && physicals.length > 0 && physicals.every((physical) => physical < 0)) {
          reversedEntities.add(`${dimension} ${tag}`);
        }
        const groups = isCut ? [] : physicals.map((physical) => reading.group(dimension, physical));
        groupsOfEntities.set(`${dimension} ${tag}`, [...new Set(groups)]);
      })
    );

  /** `readBlock` is given a block's entity, the third number of its header and its count. */
  const readBlocks = (readBlock: (dimension: number, entity: number, third: number, count: number) => void): void => {
    const [blocks, total] = readSizes();
    let listed = 0;
    reading.repeat(blocks, () => {
      const dimension = records.integer();
      const entity = records.integer();
      const third = records.integer();
      const count = records.size();
      records.endRow();
      readBlock(dimension, entity, third, count);
      listed += count;
    });
    if (listed !== total) throw damaged(`The section announces ${total} entries but lists ${listed}`);
  };

  return {
    Entities: () => readEntities(false),
    PartitionedEntities(): void {
      records.size();
      records.endRow();
      const ghosts = records.size();
      records.endRow();
      reading.repeat(2 * ghosts, () => {
        records.integer();
        return records.mayEndRow();
      });
      readEntities(true);
    },
    Nodes: () =>
      readBlocks((dimension, _entity, parametric, count) => {
        const tags: number[] = [];
        reading.repeat(count, () => {
          tags.push(records.size());
          return records.mayEndRow();
        });
        reading.repeat(count, (index) => {
          reading.readNode(tags[index]);
          if (parametric) reading.skipReals(dimension);
          records.endRow();
        });
      }),
    Elements: () =>
      readBlocks((dimension, entity, code, count) => {
        const type = gmshType(code);
        const groups = groupsOfEntities.get(`${dimension} ${entity}`);
        const isReversed = reversedEntities.has(`${dimension} ${entity}`);
        if (type.dimension !== dimension) throw damaged(`Element type ${code} does not have dimension ${dimension}`);
        if (!groups && groupsOfEntities.size > 0) throw damaged(`The entity ${entity} of this block is not listed`);
        reading.repeat(count, () => {
          const tag = records.size();
          reading.readNodesOf(tag, type);
          const cell = mesh.addCell(tag, type, reading.nodes, reading.place);
          for (const group of groups ?? []) group.cells.push(cell);
          if (isReversed) reading.turned.push(cell);
        });
      }),
  };
}
