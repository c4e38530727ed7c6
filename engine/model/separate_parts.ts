// Blocks and patches share the nodes at which they meet, but only within one part.
import { holds, type Selection } from "./selection.ts";

/** The elements of a block or a patch that was given a part. */
export interface PartMember {
  readonly part: string;
  readonly selection: Selection;
}

/** Tells the elements whose nodes a new block or patch of a part may share. It is undefined where they all may. */
export function membersOf(members: readonly PartMember[], part?: string): ((element: number) => boolean) | undefined {
  if (part === undefined && members.length === 0) return undefined;
  return (element) => members.find(({ selection }) => holds(selection("elements"), element))?.part === part;
}
