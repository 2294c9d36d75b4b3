// The files of a search. Each has one writer and a random name, so a job that is done twice overwrites nothing.

import { randomBytes } from 'node:crypto';
import { closeSync, existsSync, fsyncSync, openSync, readSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { crc32 } from 'node:zlib';
import { quote } from '../../../values/text/escape.js';
import { DirectoryError, damaged, onDisk } from './errors.js';

export const FILE_NAME = /^[0-9a-f]{32}\.bin$/;
const MAX_OPEN = 512;
const MAX_AT_ONCE = 2 ** 30;

/** Bytes of a file, with their CRC-32. */
export interface Extent {
  file: string;
  at: number;
  bytes: number;
  crc: number;
}

export const randomName = (): string => randomBytes(16).toString('hex');

export const bytesOf = (view: ArrayBufferView): Uint8Array =>
  new Uint8Array(view.buffer, view.byteOffset, view.byteLength);

/** A new file, which is made at the first write and only ever appended to. */
export class Writer {
  readonly file = `${randomName()}.bin`;
  size = 0;
  readonly #path: string;
  #descriptor: number | undefined;
  #synced = 0;

  constructor(folder: string) {
    this.#path = join(folder, this.file);
  }

  write(view: ArrayBufferView): void {
    const bytes = bytesOf(view);
    onDisk(this.#path, () => {
      this.#descriptor ??= openSync(this.#path, 'wx');
      for (let done = 0; done < bytes.length; )
        done += writeSync(this.#descriptor, bytes, done, Math.min(bytes.length - done, MAX_AT_ONCE), this.size + done);
    });
    this.size += bytes.length;
  }

  writeExtent(views: readonly ArrayBufferView[]): Extent {
    const at = this.size;
    let crc = 0;
    for (const view of views.filter(({ byteLength }) => byteLength > 0)) {
      this.write(view);
      crc = crc32(bytesOf(view), crc);
    }
    return { file: this.file, at, bytes: this.size - at, crc };
  }

  /** What has been written then survives a power cut, and other machines see it. */
  sync(): void {
    if (this.size > this.#synced) onDisk(this.#path, () => fsyncSync(this.#descriptor!));
    this.#synced = this.size;
  }

  /** Other machines see the whole file after this, too. */
  close(): void {
    const descriptor = this.#descriptor;
    this.#descriptor = undefined;
    if (descriptor !== undefined) onDisk(this.#path, () => closeSync(descriptor));
  }
}

/** Gives `use` a reader or a writer, and closes it afterwards. */
export function closing<File extends Writer | FileReader, T>(file: File, use: (file: File) => T): T {
  try {
    return use(file);
  } finally {
    file.close();
  }
}

export class FileReader {
  readonly #open = new Map<string, number>();

  constructor(readonly folder: string) {}

  /** Fills `into`. The caller must `verify` it. */
  read(file: string, at: number, into: Uint8Array): void {
    const descriptor = this.#open.get(file) ?? this.#openFile(file);
    for (let done = 0; done < into.length; ) {
      const size = Math.min(into.length - done, MAX_AT_ONCE);
      const read = onDisk(file, () => readSync(descriptor, into, done, size, at + done));
      if (read === 0) throw damaged(join(this.folder, file), 'has been cut short');
      done += read;
    }
  }

  verify(file: string, bytes: Uint8Array, crc: number): void {
    if (crc32(bytes) !== crc) throw damaged(join(this.folder, file), 'has been altered');
  }

  readExtent({ file, at, bytes, crc }: Extent): ArrayBuffer {
    const into = new Uint8Array(bytes);
    this.read(file, at, into);
    this.verify(file, into, crc);
    return into.buffer;
  }

  /** It can still be used, and opens the files again. */
  close(): void {
    for (const descriptor of this.#open.values()) closeSync(descriptor);
    this.#open.clear();
  }

  #openFile(file: string): number {
    // A name may come from the queue, and must not lead out of the folder.
    if (!FILE_NAME.test(file)) throw new DirectoryError(`${quote(String(file))} is not the name of a file of states.`);
    if (this.#open.size === MAX_OPEN) this.close();
    const path = join(this.folder, file);
    if (!existsSync(path)) throw damaged(path, 'is missing');
    const descriptor = onDisk(path, () => openSync(path, 'r'));
    this.#open.set(file, descriptor);
    return descriptor;
  }
}
