// Records Vitest's state when it exits. The option --reporter would replace the
// reporters that the project has configured, so this takes the state from them.
'use strict';

const Module = require('module');
const path = require('path');
const { pathToFileURL } = require('url');
const { begin, describe } = require('./record.cjs');

module.exports = function watchVitest({ folder, unhook, args, dir }) {
  unhook();
  let started = false;
  function start(vitest) {
    if (started) return;
    started = true;
    const write = begin('vitest', args, dir);
    process.on('exit', () => {
      try {
        record(write, vitest);
      } catch (error) {
        // Without its end, the run counts as incomplete.
      }
    });
  }

  // Vitest is made of ES modules, so its start waits until they are loaded.
  const { runMain } = Module;
  Module.runMain = (...options) => {
    Module.runMain = runMain;
    listenToReporters(folder, start).catch(() => {}).then(() => runMain(...options));
  };
};

async function listenToReporters(folder, start) {
  const load = (name) => import(pathToFileURL(path.join(folder, 'dist', name)).href);
  const reporters = (await load('node.js')).ReportersMap || (await load('reporters.js')).ReportersMap;
  for (const { prototype } of Object.values(reporters)) {
    const { onInit } = prototype;
    prototype.onInit = function (vitest) {
      start(vitest);
      return onInit && onInit.call(this, vitest);
    };
  }
}

function record(write, { state, config }) {
  for (const file of state.getFiles()) {
    // One file may run in several of Vitest's projects.
    recordSuite(write, file.filepath, file, file.projectName ? [`[${file.projectName}]`] : []);
  }
  const errors = state.getUnhandledErrors();
  if (errors.length > 0 && !config.dangerouslyIgnoreUnhandledErrors) write('abort', { message: describe(errors[0]) });
  if (config.bail || (config.coverage && config.coverage.enabled && config.coverage.thresholds)) write('partial');
  write('end');
}

function recordSuite(write, file, suite, titles) {
  const errors = (suite.result && suite.result.errors) || [];
  if (errors.length > 0) write('abort', { file, name: titles.join(' > '), message: describe(errors[0]) });
  for (const task of suite.tasks) {
    const { state, errors: reasons = [] } = task.result || {};
    const name = [...titles, task.name].join(' > ');
    if (task.tasks) recordSuite(write, file, task, [...titles, task.name]);
    else if (state === 'pass') write('pass', { file, name });
    else if (state === 'fail') write('fail', { file, name, message: reasons.map(describe).join('\n') });
    else if (state === 'skip' || task.mode === 'skip' || task.mode === 'todo') write('skip', { file, name });
    else write('partial');
  }
}
