// A reporter for `node --test` that prints nothing, and records each test.
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import record from './record.cjs';

export default async function* report(events) {
  const ours = process.execArgv.findIndex((option) => option.endsWith('/node/reporter.mjs'));
  const args = [...process.execArgv.slice(ours + 1), ...process.argv.slice(1)];
  const write = record.begin('node', args, process.cwd());
  const titles = [];
  // A file that exits early behind a failed test gets no failure of its own, so
  // this counts the tests that were announced and have not ended.
  let unfinished = 0;
  for await (const { type, data } of events) {
    try {
      if (type === 'test:enqueue' && !isFile(data)) {
        unfinished++;
      } else if (type === 'test:start') {
        titles.splice(data.nesting, Infinity, data.name);
      } else if (type === 'test:pass' || type === 'test:fail') {
        if (!isFile(data)) unfinished--;
        recordResult(write, type === 'test:pass', data, [...titles.slice(0, data.nesting), data.name]);
      } else if (type === 'test:diagnostic' && data.nesting === 0 && /^(Error|Warning): /.test(data.message)) {
        write('partial'); // an error after a test had ended, or too little coverage
      }
    } catch {
      write('partial');
    }
  }
  if (unfinished > 0) write('partial');
  write('end');
}

function fileOf(data) {
  return data.file?.startsWith('file:') ? fileURLToPath(data.file) : data.file;
}

// isFile says whether an event is about the process of a whole file.
function isFile(data) {
  return data.nesting === 0 && path.resolve(data.name) === fileOf(data);
}

function recordResult(write, passed, data, titles) {
  const error = data.details?.error;
  const isGroup = isFile(data) || data.details?.type === 'suite';
  const test = { file: fileOf(data), name: isFile(data) ? '' : titles.join(' > ') };
  if (data.skip !== undefined && passed || data.todo !== undefined) {
    if (!isGroup) write('skip', test);
  } else if (passed) {
    // Node reports a file only if it defines no tests. Its bare assertions are one test.
    if (!isGroup || isFile(data)) write('pass', test);
  } else if (error?.failureType !== 'subtestsFailed') {
    const stopsOthers = isGroup || error?.failureType === 'cancelledByParent';
    write(stopsOthers ? 'abort' : 'fail', { ...test, message: record.describe(error?.cause ?? error) });
  }
}
