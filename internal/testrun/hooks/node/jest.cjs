// Records the results that runCLI of @jest/core returns to Jest's command line.
// The option --reporters would replace those that the project has configured.
'use strict';

const Module = require('module');
const { begin } = require('./record.cjs');

module.exports = function watchJest({ unhook, args, dir }) {
  unhook();
  const load = Module._load;
  Module._load = function (request, parent, ...rest) {
    const exported = load.call(this, request, parent, ...rest);
    if (request !== '@jest/core' || !exported.runCLI) return exported;
    const runCLI = async (...options) => {
      Module._load = load;
      const outcome = await exported.runCLI(...options);
      try {
        record(begin('jest', args, dir), outcome);
      } catch (error) {
        // Without its end, the run counts as incomplete.
      }
      return outcome;
    };
    return Object.create(exported, { runCLI: { value: runCLI, enumerable: true } });
  };
};

function record(write, { results, globalConfig }) {
  for (const suite of results.testResults) {
    const file = suite.testFilePath;
    // One file may run in several of Jest's projects.
    const project = suite.displayName ? [`[${suite.displayName.name || suite.displayName}]`] : [];
    for (const test of suite.testResults) {
      const event = { passed: 'pass', failed: 'fail' }[test.status] || 'skip';
      const name = [...project, ...test.ancestorTitles, test.title].join(' > ');
      write(event, { file, name, message: (test.failureMessages || []).join('\n') });
    }
    if (suite.testExecError) write('abort', { file, name: project.join(''), message: suite.failureMessage });
  }
  const checksCoverage = globalConfig.collectCoverage && globalConfig.coverageThreshold;
  const leftOut = results.testResults.length < results.numTotalTestSuites;
  if (checksCoverage || leftOut || results.wasInterrupted || results.runExecError) write('partial');
  write('end');
}
