import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from 'playwright-core';

const onPath = (process.env.PATH ?? '').split(delimiter).map((folder) => join(folder, 'chromium'));
export const CHROMIUM = process.env.CHROMIUM ?? onPath.find(existsSync);

export const launch = () => chromium.launch({ executablePath: CHROMIUM, args: ['--disable-quic'] });
