import { closeSync, existsSync, openSync, readFileSync, readSync, statSync } from 'node:fs';
import { decodeBuffer } from 'encoding-sniffer';
import { SpecError } from '../spec/errors.js';
import { quote } from '../values/text/escape.js';
import { problemWith } from './problems.js';

const START_BYTES = 1024;

function cannotRead(file: string, error: unknown): SpecError {
  return new SpecError(`Could not read ${quote(file)}: ${problemWith(error)}. Check the path.`);
}

export function readBytes(file: string, maxMiB: number): Buffer {
  let bytes: Buffer | undefined;
  try {
    if (statSync(file).size <= maxMiB * 2 ** 20) bytes = readFileSync(file);
  } catch (error) {
    throw cannotRead(file, error);
  }
  if (!bytes) throw new SpecError(`${quote(file)} is over ${maxMiB} MiB, which is the limit. Is it the right file?`);
  return bytes;
}

/** The bytes may be UTF-8 or, with a byte-order mark, UTF-16. */
export function decode(bytes: Buffer): string {
  // No bytes are searched for an HTML <meta charset>.
  return decodeBuffer(bytes, { defaultEncoding: 'utf-8', maxBytes: 3 });
}

export function readText(file: string, maxMiB: number): string {
  return decode(readBytes(file, maxMiB));
}

/** Enough of a file's text to tell what it is. */
function readStart(file: string): string {
  const bytes = Buffer.alloc(START_BYTES);
  let descriptor: number | undefined;
  try {
    descriptor = openSync(file, 'r');
    return decode(bytes.subarray(0, readSync(descriptor, bytes)));
  } catch (error) {
    throw cannotRead(file, error);
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

/** Refuses a file that holds anything but our JSON of this format. `what` is how a message calls that. */
export function requireReplaceable(file: string, format: string, what: string): void {
  if (!existsSync(file) || statSync(file).size === 0) return;
  if (!new RegExp(`^\\s*\\{\\s*"format":\\s*"${format}"`).test(readStart(file)))
    throw new SpecError(`${quote(file)} exists and is not ${what}, so it was left as it is. Give another path.`);
}
