import { answerConfig, type Question } from '../../../mongo/config/answer.js';
import { configReport, configText } from '../../../mongo/config/describe.js';
import { readConfig } from '../../../mongo/config/read.js';
import { traceJson } from '../../../traces/json.js';
import { Console } from '../console.js';
import type { RunFlags } from '../params.js';
import { reportWriter } from '../reporting.js';

type MongoConfigFlags = Question & Pick<RunFlags, 'json' | 'report'>;

export async function mongoConfigCommand(file: string, { json, report, ...question }: MongoConfigFlags): Promise<void> {
  const write = await reportWriter(report);
  const answer = answerConfig(await readConfig(file), question);
  const warnings = answer.warnings.map((warning) => ({ ...warning, trace: traceJson(warning.trace) }));
  const data = { ...answer, failure: answer.failure && traceJson(answer.failure), warnings, params: question };
  await new Console(json).print(data, (_, paint) => configText(answer, paint));
  write(configReport(answer));
}
