"""Redirects imports to tewake's workspace, then runs the sitecustomize that this one hides."""

import os
import sys


def _run_hidden_module():
    from importlib.machinery import PathFinder

    here = os.path.dirname(os.path.abspath(__file__))
    entries = [os.path.abspath(entry) for entry in sys.path]
    later = [entry for entry in entries[entries.index(here) :] if entry != here]
    spec = PathFinder.find_spec("sitecustomize", later)
    if spec is not None and spec.loader is not None:
        from importlib.util import module_from_spec

        module = module_from_spec(spec)
        sys.modules["sitecustomize"] = module
        spec.loader.exec_module(module)
        _tewake.redirect()  # it may have added paths


if sys.version_info >= (3, 6):
    import _tewake

    _tewake.redirect()
    _run_hidden_module()
