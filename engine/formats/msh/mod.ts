// Gmsh's .msh, versions 2.2 and 4.1, text and binary, after "MSH file format" in the Gmsh reference manual.
import { InputError, UserError } from "../../base/errors.ts";
import { quote } from "../../base/text.ts";
import { cellSelector, type Group, type Listener, settleMarkers } from "../groups.ts";
import type { ImportedMesh } from "../mesh_file.ts";
import { binaryRecords, Cursor, cutShort, damaged } from "./cursor.ts";
import { MshReading, type SectionReaders } from "./reading.ts";
import { isSurfaceMesh, settleSurfaces, surfaceGroupSelector } from "./surfaces.ts";
import { version2Sections } from "./version2.ts";
import { version4Sections } from "./version4.ts";

const SAVE_AGAIN = "Save it again from Gmsh with -format msh41.";

export function readMsh(bytes: Uint8Array, file: string): ImportedMesh {
  const cursor = new Cursor(bytes, file);
  let reading: MshReading | undefined;
  try {
    const [version, records] = readHeader(cursor);
    reading = new MshReading(cursor, records);
    readSections(reading, version === "4.1" ? version4Sections(reading) : version2Sections(reading));
  } catch (error) {
    throw error instanceof UserError ? error.locate(cursor.originOf(reading?.place ?? cursor.offset - 1)) : error;
  }
  return withSets(reading);
}

function readHeader(cursor: Cursor): [string, MshReading["records"]] {
  while (cursor.line() !== "$MeshFormat") {
    if (cursor.atEnd) throw new InputError(`There is no $MeshFormat section. ${SAVE_AGAIN}`);
    cursor.skipToMarker();
  }
  cursor.mayEndRow();
  const [version, binary, width] = cursor.line().split(/\s+/);
  if (!/^(2(\.[0-2])?|4\.1)$/.test(version)) {
    throw new InputError(`The format's version is ${quote(version)}; 2.2 and 4.1 are read. ${SAVE_AGAIN}`);
  }
  if (binary === "0") {
    endSection(cursor, "MeshFormat");
    return [version, cursor];
  }
  if (binary !== "1" || !(width === "8" || (width === "4" && version === "4.1"))) {
    throw damaged("The line after $MeshFormat should be as in 4.1 0 8");
  }
  cursor.isBinary = true;
  const records = binaryRecords(cursor, cursor.bytes[cursor.offset] === 1, version === "4.1" ? Number(width) : 4);
  if (records.integer() !== 1) throw damaged("The mark of the byte order is missing");
  endSection(cursor, "MeshFormat");
  return [version, records];
}

function readSections(reading: MshReading, ofVersion: SectionReaders): void {
  const { cursor } = reading;
  const readers = new Map(Object.entries({ ...ofVersion, PhysicalNames: () => readNames(reading) }));
  for (cursor.mayEndRow(); !cursor.atEnd; cursor.mayEndRow()) {
    reading.place = cursor.offset;
    const line = cursor.line();
    const name = line.slice(1);
    const read = readers.get(name);
    // Gmsh skips text between sections too; but an end without its start means that a section was missed.
    if (!line.startsWith("$")) continue;
    if (name.startsWith("End")) throw damaged(`${quote(line)} ends a section that was not opened`);
    if (name === "MeshFormat") throw new InputError("A second mesh starts here. Keep one mesh in a file.");
    if (!read) {
      skipSection(cursor, name);
      continue;
    }
    if (!cursor.isBinary) cursor.mayEndRow();
    reading.place = cursor.offset;
    read();
    cursor.mayEndRow();
    reading.place = cursor.offset;
    endSection(cursor, name);
  }
}

function endSection(cursor: Cursor, name: string): void {
  cursor.mayEndRow();
  if (cursor.atEnd) throw cutShort();
  const line = cursor.line();
  if (line !== `$End${name}`) throw damaged(`Expected $End${name}, but found ${quote(line)}`);
}

function skipSection(cursor: Cursor, name: string): void {
  do {
    cursor.skipToMarker();
    if (cursor.atEnd) throw damaged(`The section ${quote(`$${name}`)} has no end`);
  } while (cursor.line() !== `$End${name}`);
}

/** The names are text in a binary file too. */
function readNames(reading: MshReading): void {
  const { cursor } = reading;
  const count = cursor.size();
  cursor.endRow();
  reading.repeat(count, () => {
    const dimension = cursor.size();
    const tag = cursor.integer();
    const name = /^"(.*)"$/.exec(cursor.line())?.[1];
    if (dimension > 3 || name === undefined) throw damaged(`A group's line should be as in 2 7 "its name"`);
    if (name !== "") reading.group(dimension, tag).name = name;
    cursor.mayEndRow();
  });
}

/** Groups that share a name make one set. */
function withSets({ mesh, groups, turned, hasVolumes, cursor: { file } }: MshReading): ImportedMesh {
  const imported: ImportedMesh = { mesh, sets: [], warnings: [] };
  const warn = (message: string): void => void imported.warnings.push({ message, origin: { file } });
  const parts = new Map<string, number[][]>();
  for (const { name, cells } of groups.values()) parts.set(name, [...parts.get(name) ?? [], cells]);
  const named = [...parts].map(([name, lists]): Group => ({ name, cells: lists.flat() }));
  const listener: Listener = {
    warn: (place, message) => void imported.warnings.push({ message, origin: mesh.originOf(place) }),
    refuse(place: number, message: string): never {
      throw new InputError(message, mesh.originOf(place));
    },
  };
  const isOfSurfaces = isSurfaceMesh(mesh);
  if (isOfSurfaces) settleSurfaces(mesh, named, turned, listener);
  else settleMarkers(mesh, named, listener);
  if (isOfSurfaces && hasVolumes) {
    warn(
      "The file's geometry has volumes, but its mesh has no solids, so its faces are read as surface elements. " +
        "If solids are meant, mesh with -3 in Gmsh and add a Physical Volume.",
    );
  }
  for (const { name, cells } of named) {
    const on = isOfSurfaces ? surfaceGroupSelector(mesh, cells) : cellSelector(mesh, cells);
    if (!on) {
      warn(`The group ${quote(name)} has no elements, so it names nothing. In version 2.2, -save_all does that.`);
    } else if (name !== "all") imported.sets.push({ name, on });
    else {
      warn(`The group "all" is named "ALL" here, since "all" stands for the whole mesh.`);
      imported.sets.push({ name: "ALL", on });
    }
  }
  return imported;
}
