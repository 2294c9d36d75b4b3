/** The first lines, and then how many more there are. */
export function atMost(lines: string[], most = 12): string[] {
  return lines.length > most ? [...lines.slice(0, most), `and ${lines.length - most} more`] : lines;
}

/** At most this many characters, with an ellipsis in place of the rest. */
export function shortened(text: string, most: number): string {
  const characters = [...text];
  return characters.length > most ? `${characters.slice(0, most - 1).join('')}…` : text;
}
