// Records the events of Mocha's runner. Mocha has room for only one reporter,
// which stays the project's own.
'use strict';

const { begin, describe } = require('./record.cjs');

module.exports = function watchMocha({ folder, unhook, args, dir }) {
  // To pass options to Node, Mocha starts a second process with other arguments.
  process.env.TEWAKE_MOCHA_ARGS = process.env.TEWAKE_MOCHA_ARGS || JSON.stringify(args);
  const firstArgs = JSON.parse(process.env.TEWAKE_MOCHA_ARGS);

  let write;
  function start() {
    if (write) return;
    unhook();
    delete process.env.TEWAKE_MOCHA_ARGS;
    write = begin('mocha', firstArgs, dir);
  }

  const exported = require(folder);
  const Mocha = exported.default || exported;
  const { loadFilesAsync, run } = Mocha.prototype;
  if (loadFilesAsync) {
    Mocha.prototype.loadFilesAsync = function (...options) {
      start();
      return loadFilesAsync.apply(this, options);
    };
  }
  Mocha.prototype.run = function (...options) {
    // A later run in this process belongs to a test.
    Mocha.prototype.run = run;
    start();
    const runner = run.apply(this, options);
    listen(write, runner, this.options);
    return runner;
  };
};

function listen(write, runner, options) {
  let finished = 0;
  function recordAs(event) {
    return (test, error) => {
      try {
        finished++;
        // Anything else that fails is a hook, or an error outside any test.
        const isTest = event !== 'fail' || test.type === 'test';
        const name = test.titlePath().filter(Boolean).join(' > ');
        write(isTest ? event : 'abort', { file: test.file, name, message: error && describe(error) });
      } catch (unreadable) {
        write('partial');
      }
    };
  }
  runner.on('pass', recordAs('pass'));
  runner.on('pending', recordAs('skip'));
  runner.on('fail', recordAs('fail'));
  runner.on('end', () => {
    if (finished < runner.total || options.bail || options.forbidPending) write('partial');
    write('end');
  });
}
