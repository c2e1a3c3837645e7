// Node loads this before a program. If the program is Jest, Vitest or Mocha, it
// listens to that runner, without changing the runner's own reporters.
'use strict';

const fs = require('fs');
const path = require('path');
const { scratch } = require('./record.cjs');

const shims = path.join(scratch, 'bin');
const entryPoint = /^(.*\/node_modules\/(jest|vitest|mocha)(?:-cli)?)\/(bin\/[^/]+|vitest\.mjs|lib\/cli\/cli\.js)$/;

function without(list, separator, item) {
  return `${separator}${list}${separator}`.split(separator + item + separator).join(separator).slice(1, -1);
}

function remove(env, name, separator, item) {
  const old = env[name] || '';
  const rest = without(old, separator, item);
  if (rest === old) return;
  if (rest) env[name] = rest;
  else delete env[name];
}

function removePreload(env) {
  remove(env, 'NODE_OPTIONS', ' ', `--require "${path.join(scratch, 'node', 'preload.cjs')}"`);
}

// unhook leaves the tests the user's own environment, and the runners that they start alone.
function unhook() {
  removePreload(process.env);
  remove(process.env, 'PATH', ':', shims);
  remove(process.env, 'PYTHONPATH', ':', path.join(scratch, 'python'));
}

// isWanted says whether a runner was started by the check, and not by a test of
// some other runner. A package manager may take a script's output, to put the
// package's name before each line.
function isWanted(runner) {
  if ((process.env.npm_lifecycle_script || '').includes(runner)) return true;
  const inode = fs.readFileSync(path.join(scratch, 'output'), 'utf8').trim().split(' ')[0];
  return inode === String(fs.fstatSync(1, { bigint: true }).ino);
}

function withShimsFirst(list) {
  return `${shims}:${without(list, ':', shims)}`;
}

// passOn lets the programs that this one starts be watched in their turn.
function passOn(program) {
  if (process.env.PATH) process.env.PATH = withShimsFirst(process.env.PATH);
  if (!path.basename(program).startsWith('yarn')) {
    removePreload(process.env); // the shim of node puts it back
    return;
  }
  // Yarn puts a node of its own first on the PATH of its scripts. From version 2
  // it starts a package's programs without asking PATH for node at all.
  const childProcess = require('child_process');
  const { spawn } = childProcess;
  childProcess.spawn = function (...args) {
    const { env } = args[args.length - 1] || {};
    if (env && env.PATH) env.PATH = withShimsFirst(env.PATH);
    if (env && /^yarn\/1\./.test(env.npm_config_user_agent)) removePreload(env);
    return spawn.apply(this, args);
  };
}

function main() {
  if (!require('worker_threads').isMainThread) return;
  const given = process.argv[1] || '';
  const program = fs.existsSync(given) ? fs.realpathSync(given) : given;
  const [, folder, runner] = entryPoint.exec(program) || [];
  if (!runner) passOn(program);
  else if (!isWanted(runner)) unhook();
  else require(`./${runner}.cjs`)({ folder, unhook, args: process.argv.slice(2), dir: process.cwd() });
}

try {
  main();
} catch (error) {
  unhook(); // the program runs unwatched
}
