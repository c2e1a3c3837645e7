"""Makes Python import a project from tewake's workspace, and never from the user's checkout.

This runs at the start of every Python process, so it imports as little as it can.
"""

import os
import sys
from importlib import machinery

# tewake fills this in. See hookSettings in hook.go.
SETTINGS = {}

WORKSPACE = SETTINGS["workspace"]

# The folders of the user's packages, if this interpreter is a layer over them.
_user_sites = []
# The names that each folder must not supply, since they are copies of the project.
_hidden = {}
# The entries of sys.path and the finders that have been dealt with.
_seen_entries = set()
_seen_finders = []


def add_user_packages(sites):
    """Runs the .pth files of the user's environment, and redirects what they add."""
    import site

    if _user_sites:
        return  # Python reads a virtualenv's .pth files twice
    _user_sites.extend(sites)
    for folder in sites:
        site.addsitedir(folder)
    redirect()


def redirect():
    """Redirects every way to the checkout that has appeared since the last call."""
    if _finder_for not in sys.path_hooks:
        sys.path_hooks.insert(0, _finder_for)
    entries = []
    for entry in sys.path:
        entries.extend([entry] if entry in _seen_entries else _replacements(entry))
    sys.path[:] = list(dict.fromkeys(entries))
    _seen_entries.update(entries)
    sys.path_importer_cache.clear()

    for finder in sys.meta_path:
        if "editable" in getattr(finder, "__module__", "") and finder not in _seen_finders:
            _seen_finders.append(finder)
            _redirect_finder(finder)
    if SETTINGS["versions"] and _VersionFinder not in sys.meta_path:
        sys.meta_path.append(_VersionFinder)
    # A -nspkg.pth file makes its namespace package before this module runs.
    for module in list(sys.modules.values()):
        folders = getattr(module, "__dict__", {}).get("__path__")
        if isinstance(folders, list):
            folders[:] = [_moved(folder) for folder in folders]


def _within(path, folder):
    return path == folder or path.startswith(folder.rstrip(os.sep) + os.sep)


def _moved(path):
    """Returns the workspace's counterpart of a path in the checkout, and any other path as it is."""
    if not isinstance(path, str) or not os.path.isabs(path):
        return path
    for spelling in (os.path.normpath(path), os.path.realpath(path)):
        if _within(spelling, WORKSPACE) or _within(spelling, SETTINGS["private"]):
            return path
        for checkout in SETTINGS["checkouts"]:
            if _within(spelling, checkout):
                name = os.path.relpath(spelling, checkout)
                return path if _is_installed(checkout, name) else os.path.normpath(os.path.join(WORKSPACE, name))
    return path


def _is_installed(checkout, name):
    """Tells whether a path in the checkout belongs to an environment or to another repository."""
    while name not in ("", "."):
        folder = os.path.join(checkout, name)
        if os.path.basename(name) in ("site-packages", "dist-packages") or folder == os.path.realpath(sys.base_prefix):
            return True
        if os.path.exists(os.path.join(folder, "pyvenv.cfg")) or os.path.exists(os.path.join(folder, "conda-meta")):
            return True
        is_submodule = os.path.isdir(os.path.join(WORKSPACE, name))
        if os.path.exists(os.path.join(folder, ".git")) and not is_submodule:
            return True
        name = os.path.dirname(name)
    return False


def _listdir(folder):
    try:
        return sorted(os.listdir(folder))
    except OSError:
        return []


def _replacements(entry):
    """Returns the entries that take the place of one of sys.path."""
    if os.path.basename(entry) in ("site-packages", "dist-packages"):
        return _replace_copies(entry) + [entry]
    moved = _moved(entry)
    if moved == entry:
        return [entry]
    if os.path.basename(entry).startswith("__editable__."):
        # In its strict mode, setuptools links each file into a folder under build/.
        project = os.path.dirname(os.path.dirname(entry))
        roots = [_source_root(project, name) for name in _listdir(entry)]
        return [root for root in roots if root]
    return [moved] + _metadata_of(entry)


def _metadata_of(entry):
    """Returns a folder for each .egg-info that `setup.py develop` left in a folder of the checkout."""
    names = [name for name in _listdir(entry) if name.endswith(".egg-info")]
    folders = []
    for name in names:
        folder = os.path.join(SETTINGS["private"], "metadata", name[: -len(".egg-info")])
        try:
            os.makedirs(folder, exist_ok=True)
            os.symlink(os.path.join(entry, name), os.path.join(folder, name))
        except OSError:
            pass  # it is there already, or a sandbox forbids it
        folders.append(folder)
    return folders


def _replace_copies(site):
    """Hides what a plain install copied from the project, and returns the folders with its source."""
    roots = []
    if _within(site, WORKSPACE) or _within(site, SETTINGS["private"]):
        return roots
    for name in _listdir(site):
        project = _project_of(site, name) if name.endswith(".dist-info") else None
        if project is None:
            continue
        for package in _installed_packages(os.path.join(site, name)):
            root = _source_root(project, package)
            if root:
                folder, base = os.path.split(os.path.join(site, package))
                _hidden.setdefault(folder, set()).add(base.partition(".")[0])
                roots.append(root)
    return roots


def _canonical(name):
    return name.lower().replace("-", "_").replace(".", "_")


def _project_of(site, dist_info):
    """Returns the folder in the checkout that a distribution is a copy of, or None."""
    try:
        with open(os.path.join(site, dist_info, "direct_url.json"), encoding="utf-8") as file:
            origin = file.read()
    except OSError:
        origin = ""
    # Importing json or urllib would double the time that Python takes to start.
    folder = origin.partition('"file://')[2].partition('"')[0]
    if "%" in folder:
        from urllib.parse import unquote

        folder = unquote(folder)
    if os.path.isdir(folder) and _moved(folder) != folder:
        return folder
    # Another tool's environment may hold a release of the project for its own use.
    if site in _user_sites:
        for name, folder in SETTINGS["projects"].items():
            if _canonical(name) == _canonical(dist_info.partition("-")[0]):
                return os.path.join(WORKSPACE, folder)
    return None


def _installed_packages(dist_info):
    """Returns a distribution's outermost packages and modules, such as calc, ns/calc or calc.py."""
    try:
        with open(os.path.join(dist_info, "RECORD"), encoding="utf-8") as file:
            files = {line.partition(",")[0] for line in file}
    except OSError:
        return []
    packages = set()
    for name in files:
        if not name.endswith(".py") or name.startswith(("..", "/")):
            continue
        parts = name.split("/")
        folders = ["/".join(parts[:length]) for length in range(1, len(parts))]
        packages.add(next((folder for folder in folders if folder + "/__init__.py" in files), name))
    return sorted(packages)


def _source_root(project, package):
    """Returns the folder of the workspace from which a package of the project is imported, or None.

    It asks the checkout too, since a commit may have deleted the package.
    """
    projects = [project]
    if _within(os.path.normpath(project), WORKSPACE):
        projects += [os.path.join(checkout, os.path.relpath(project, WORKSPACE)) for checkout in SETTINGS["checkouts"]]
    for folder in reversed(projects):
        others = [name for name in _listdir(folder) if name not in ("build", "test", "tests") and not name.startswith(".")]
        for name in ["src", "."] + others:
            root = os.path.normpath(os.path.join(folder, name))
            if os.path.exists(os.path.join(root, package)):
                return _moved(root)
    return None


def _finder_for(entry):
    """Is a path hook for the folders that need one. Python asks the next hook after an ImportError."""
    moved = _moved(entry)
    if moved == entry and entry not in _hidden:
        raise ImportError
    finder = machinery.FileFinder(
        moved,
        (machinery.ExtensionFileLoader, machinery.EXTENSION_SUFFIXES),
        (machinery.SourceFileLoader, machinery.SOURCE_SUFFIXES),
        (machinery.SourcelessFileLoader, machinery.BYTECODE_SUFFIXES),
    )
    hidden = _hidden.get(entry, ())
    find_spec = finder.find_spec
    finder.find_spec = lambda name, target=None: None if name.rpartition(".")[2] in hidden else find_spec(name, target)
    return finder


def _redirect_finder(finder):
    """Makes the finder of an editable install answer with the workspace's files."""
    # Setuptools' finder must not depend on what the checkout still has.
    module = sys.modules.get(finder.__module__)
    for name, path in getattr(module, "MAPPING", {}).items():
        module.MAPPING[name] = _moved(path)
    for paths in getattr(module, "NAMESPACES", {}).values():
        paths[:] = [_moved(path) for path in paths]

    find_spec = finder.find_spec

    def find_moved_spec(name, path=None, target=None):
        spec = find_spec(name, path, target)
        if spec is None or _moved(spec.origin) == spec.origin:
            return spec
        from importlib.util import spec_from_file_location

        origin = _moved(spec.origin)
        return spec_from_file_location(name, origin) if os.path.exists(origin) else None

    finder.find_spec = find_moved_spec


class _VersionFinder:
    """Supplies the checkout's generated version module to a package of the workspace that lacks one."""

    @staticmethod
    def find_spec(name, path=None, target=None):
        for folder in path or ():
            module = os.path.join(os.path.relpath(folder, WORKSPACE), name.rpartition(".")[2])
            if module in SETTINGS["versions"]:
                from importlib.util import spec_from_file_location

                return spec_from_file_location(name, SETTINGS["versions"][module])
        return None
