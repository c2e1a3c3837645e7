"""Prints what tewake needs to lay a virtualenv over this Python's packages."""

import sys

# The current folder is the user's checkout, whose modules must not run here.
sys.path[:] = [entry for entry in sys.path if entry]

import glob
import json
import os
import site
import sysconfig


def bundled_pip():
    folders = [
        sysconfig.get_config_var("WHEEL_PKG_DIR") or "",
        os.path.join(sysconfig.get_path("stdlib"), "ensurepip", "_bundled"),
    ]
    for folder in filter(None, folders):
        for wheel in glob.glob(os.path.join(glob.escape(folder), "pip-*.whl")):
            return wheel
    return ""


candidates = site.getsitepackages()
bins = [sysconfig.get_path("scripts")]
if site.ENABLE_USER_SITE:
    candidates.append(site.getusersitepackages())
    bins.append(os.path.join(site.getuserbase(), "bin"))
sites = [entry for entry in sys.path if entry in candidates]
has_pip = any(os.path.isdir(os.path.join(folder, "pip")) for folder in sites)

name = "pypy" if sys.implementation.name == "pypy" else "python"
threading = "t" if "t" in getattr(sys, "abiflags", "") else ""
answer = {
    "base": os.path.realpath(getattr(sys, "_base_executable", sys.executable)),
    "version": "%d.%d.%d" % sys.version_info[:3],
    "library": "lib/%s%d.%d%s/site-packages" % (name, sys.version_info[0], sys.version_info[1], threading),
    "sites": sites,
    "bins": bins,
    "pip_wheel": "" if has_pip else bundled_pip(),
}
print("\n" + json.dumps(answer))
